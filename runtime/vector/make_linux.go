package vector

import "syscall"

// adviseHuge is only a hint, so its failure means nothing.
func adviseHuge(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
