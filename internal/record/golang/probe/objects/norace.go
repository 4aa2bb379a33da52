//go:build !race

package objects

func hideFromRaceDetector() {}
func showToRaceDetector()   {}
