//go:build !unix

package device

func holdOtherSignals() {}
