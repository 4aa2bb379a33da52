//go:build !linux

package main

import "time"

var begun = time.Now()

func now() int64 { return int64(time.Since(begun)) }

func pin(int) {}
