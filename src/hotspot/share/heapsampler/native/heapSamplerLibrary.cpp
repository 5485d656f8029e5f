// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerImports.hpp"
#include "heapsampler/native/heapSamplerLibrary.hpp"
#include "runtime/atomic.hpp"
#include "runtime/os.hpp"
#include "utilities/align.hpp"

#if HEAPSAMPLER_REDIRECTS_IMPORTS

#include <dlfcn.h>
#include <link.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace heapsampler {

Library::Library(const dl_phdr_info& info) : _path(os::strdup(info.dlpi_name, mtServiceability)), _base(info.dlpi_addr) {
  for (const Elf64_Phdr* segment = info.dlpi_phdr; segment < info.dlpi_phdr + info.dlpi_phnum; segment++) {
    const uintptr_t start = _base + segment->p_vaddr;
    if (segment->p_type == PT_LOAD) {
      _start = MIN2(_start, start);
      _end = MAX2(_end, start + segment->p_memsz);
    } else if (segment->p_type == PT_GNU_RELRO) {
      _relro_start = start;
      _relro_end = start + segment->p_memsz;
    } else if (segment->p_type == PT_DYNAMIC) {
      _dynamic = (const void*)start;
    }
  }
}

bool Library::pin() {
  // The program itself has an empty name.
  _handle = _path == nullptr ? nullptr : ::dlopen(*_path == '\0' ? nullptr : _path, RTLD_LAZY | RTLD_NOLOAD);
  link_map* map = nullptr;
  return _handle != nullptr && ::dlinfo(_handle, RTLD_DI_LINKMAP, &map) == 0 && map->l_addr == _base && map->l_ld == _dynamic;
}

void Library::release() {
  if (_handle != nullptr) {
    ::dlclose(_handle);
  }
  os::free(_path);
}

const char* Library::path() const {
  return *_path == '\0' ? program_invocation_short_name : _path;
}

bool Library::has_name(const char* prefix) const {
  const char* const slash = strrchr(_path, '/');
  return strncmp(slash == nullptr ? _path : slash + 1, prefix, strlen(prefix)) == 0;
}

uintptr_t Library::look_up(uint function) const {
  return (uintptr_t)::dlsym(_handle, Functions::all[function].name);
}

// Calls go through a slot of the first two types. The third is a pointer in the library's data.
static const uint jump_slot = AMD64_ONLY(R_X86_64_JUMP_SLOT) AARCH64_ONLY(R_AARCH64_JUMP_SLOT);
static const uint global_data = AMD64_ONLY(R_X86_64_GLOB_DAT) AARCH64_ONLY(R_AARCH64_GLOB_DAT);
static const uint absolute = AMD64_ONLY(R_X86_64_64) AARCH64_ONLY(R_AARCH64_ABS64);

void Library::slots_do(SlotClosure& closure) const {
  uintptr_t entries[DT_NUM] = {};
  size_t relative_count = 0; // those come first, and name no symbol
  for (const Elf64_Dyn* entry = (const Elf64_Dyn*)_dynamic; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag > 0 && entry->d_tag < DT_NUM) {
      entries[entry->d_tag] = entry->d_un.d_val;
    } else if (entry->d_tag == DT_RELACOUNT) {
      relative_count = entry->d_un.d_val;
    }
  }
  // The linker has added the base to these, unless they are read-only.
  const auto address_in = [&](int tag) { return contains(entries[tag]) ? entries[tag] : _base + entries[tag]; };
  const Elf64_Sym* const symbols = (const Elf64_Sym*)address_in(DT_SYMTAB);
  const char* const names = (const char*)address_in(DT_STRTAB);

  const auto do_table = [&](int tag, int size_tag, size_t first) {
    for (size_t i = first; i < entries[size_tag] / sizeof(Elf64_Rela); i++) {
      const Elf64_Rela& relocation = ((const Elf64_Rela*)address_in(tag))[i];
      const uint type = ELF64_R_TYPE(relocation.r_info);
      const uintptr_t address = _base + relocation.r_offset;
      if ((type == jump_slot || type == global_data || type == absolute) && relocation.r_addend == 0 && is_aligned(address, sizeof(uintptr_t))) {
        const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
        const uint function = Functions::index_of(names + symbol.st_name);
        if (function < Functions::count) {
          closure.do_slot({(uintptr_t*)address, function, type == absolute, symbol.st_shndx == SHN_UNDEF ? 0 : _base + symbol.st_value});
        }
      }
    }
  };
  do_table(DT_RELA, DT_RELASZ, relative_count);
  do_table(DT_JMPREL, DT_PLTRELSZ, 0);
}

// Has the kernel add 0 to the memory, which fails with an error where a store would crash.
static bool is_writable(volatile uintptr_t* address) {
  int no_waiters = 0;
  return ::syscall(SYS_futex, &no_waiters, FUTEX_WAKE_OP_PRIVATE, 0, 0, address, FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 1)) >= 0;
}

void Library::replace(const Slot& slot, uintptr_t old_value, uintptr_t new_value) const {
  // The page must end up as it was. Another profiler may have made it writable, and rely on that.
  const bool is_protected = !is_writable(slot.address);
  const uintptr_t address = (uintptr_t)slot.address;
  void* const page = (void*)align_down(address, os::vm_page_size());
  if (is_protected && (address < _relro_start || address >= _relro_end || ::mprotect(page, os::vm_page_size(), PROT_READ | PROT_WRITE) != 0)) {
    return;
  }
  Atomic::cmpxchg(slot.address, old_value, new_value);
  if (is_protected) {
    ::mprotect(page, os::vm_page_size(), PROT_READ);
  }
}

} // namespace heapsampler

#endif // HEAPSAMPLER_REDIRECTS_IMPORTS
