//go:build !purego

package baseline

const vector = true // every arm64 CPU has NEON
