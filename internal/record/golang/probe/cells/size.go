package cells

// Early takes the words that run before the file is mapped. Each copy of the
// package has this file written anew, with the size that it needs.
var Early [256]byte
