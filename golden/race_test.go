//go:build race

package golden

// raceDetector makes tests twenty times slower, so the longest do less under it.
const raceDetector = true
