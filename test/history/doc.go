// Package history tests what only a series of edits shows: the record of a job's
// key groups, rollbacks, acknowledgements and carry-forward. Named sequences run
// in memory and on a real API server; generated ones run in memory.
package history
