package datetime

import (
	"os"
	"strings"
	"time"
)

// LocalZone returns this machine's time zone, under its id where that can be found: Go calls it only "Local".
func LocalZone() *time.Location {
	id, set := os.LookupEnv("TZ")
	if !set {
		link, _ := os.Readlink("/etc/localtime")
		_, id, _ = strings.Cut(link, "zoneinfo/")
	}
	if zone, err := time.LoadLocation(id); err == nil && id != "" {
		return zone
	}
	return time.Local
}
