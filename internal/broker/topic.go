package broker

import (
	"errors"
	"regexp"
)

// The last levels of the topics that both programs use, and the payloads of the first.
const (
	Availability = "availability"
	Report       = "pack"
	Online       = "online"
	Offline      = "offline"
)

// DefaultPrefix starts every topic.
const DefaultPrefix = "seelatch"

// rollouts stands where a device's name would, and cannot be one.
const rollouts = "_rollout"

// RolloutTopic is where a group's pack is retained.
func RolloutTopic(prefix, group string) string { return prefix + "/" + rollouts + "/" + group }

var (
	// plainName is within what Home Assistant allows in a discovery topic.
	plainName   = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_-]{0,63}$`)
	plainPrefix = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}(/[a-zA-Z0-9_-]{1,64}){0,7}$`)
)

// CheckName says why a text cannot name a device or a group.
func CheckName(name string) error {
	if !plainName.MatchString(name) {
		return errors.New("a name has up to 64 of a-z, A-Z, 0-9, - and _, and starts with a letter or a digit")
	}
	return nil
}

// CheckPrefix says why a text cannot start a topic.
func CheckPrefix(prefix string) error {
	if !plainPrefix.MatchString(prefix) {
		return errors.New("a prefix has a-z, A-Z, 0-9, - and _, with single slashes between its levels")
	}
	return nil
}
