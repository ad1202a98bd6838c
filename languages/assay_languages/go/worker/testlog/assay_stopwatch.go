// The host's orders to a solution that is being timed. Package assaycalls follows them.

package testlog

import (
	"syscall"
	"unsafe"
)

var (
	// Timed is whether to await orders, and run no cases.
	Timed bool
	// Weighing is whether the orders are for the sake of memory.
	Weighing bool

	ordersFD uintptr
)

// Orders reads what the host sends after its request.
type Orders struct{}

// Read keeps its processor while it waits. Otherwise the runtime's monitor would fall asleep,
// and then poll at its fastest through the start of each call.
func (Orders) Read(into []byte) (int, error) {
	for {
		n, _, err := syscall.RawSyscall(syscall.SYS_READ, ordersFD, uintptr(unsafe.Pointer(&into[0])), uintptr(len(into)))
		if err == 0 && n > 0 {
			return int(n), nil
		} else if err != syscall.EINTR {
			return 0, syscall.EPIPE
		}
	}
}

// awaitOrders tells the host that it has read the request, so that no order is taken for part of it.
func awaitOrders() {
	ordersFD, _, _ = syscall.Syscall(syscall.SYS_FCNTL, requestsFD, syscall.F_DUPFD_CLOEXEC, firstSpareFD)
	send(Event("started"))
}
