package writelog

import "golang.org/x/sys/unix"

const (
	nativeArch  = unix.AUDIT_ARCH_X86_64
	exitGroup32 = 252
)

// olderCalls are those that newer architectures have only in their "at" form.
func olderCalls() map[uint32]systemCall {
	return map[uint32]systemCall{
		unix.SYS_OPEN:    {operands: []operand{{none, 0, true}}, flags: 1},
		unix.SYS_CREAT:   {operands: []operand{{none, 0, true}}},
		unix.SYS_CHMOD:   {operands: []operand{{none, 0, true}}},
		unix.SYS_MKDIR:   {operands: []operand{{none, 0, false}}},
		unix.SYS_MKNOD:   {operands: []operand{{none, 0, false}}},
		unix.SYS_RMDIR:   {operands: []operand{{none, 0, false}}},
		unix.SYS_UNLINK:  {operands: []operand{{none, 0, false}}},
		unix.SYS_SYMLINK: {operands: []operand{{none, 1, false}}},
		unix.SYS_LINK:    {operands: []operand{{none, 0, false}, {none, 1, false}}},
		unix.SYS_RENAME:  {operands: []operand{{none, 0, false}, {none, 1, false}}, renames: true},
	}
}
