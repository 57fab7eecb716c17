package backend

// LongRun lets a test shorten the wait for a plugin.
var LongRun = &longRun
