//go:build race

package objects

import "runtime"

func hideFromRaceDetector() { runtime.RaceDisable() }
func showToRaceDetector()   { runtime.RaceEnable() }
