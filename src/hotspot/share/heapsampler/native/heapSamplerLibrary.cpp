// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerImports.hpp"
#include "heapsampler/native/heapSamplerLibrary.hpp"
#include "heapsampler/native/heapSamplerSources.hpp"
#include "runtime/atomic.hpp"
#include "runtime/os.hpp"
#include "utilities/align.hpp"

#if HEAPSAMPLER_REDIRECTS_IMPORTS

#include <link.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace heapsampler {

Library::Library(const dl_phdr_info& info) : _path(info.dlpi_name), _base(info.dlpi_addr) {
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
  const Elf64_Sym* const symbols = dynamic_table<Elf64_Sym>(DT_SYMTAB);
  const char* const names = dynamic_table<char>(DT_STRTAB);
  for (size_t i = 0, count = symbol_count(); i < count; i++) {
    const uint function = symbols[i].st_shndx == SHN_UNDEF ? Functions::count : Functions::index_of(names + symbols[i].st_name);
    if (function < Functions::count) {
      _definitions[function] = _base + symbols[i].st_value;
    }
  }
}

// 0 if there is none.
uintptr_t Library::dynamic_value(int64_t tag) const {
  const Elf64_Dyn* entry = (const Elf64_Dyn*)_dynamic;
  while (entry != nullptr && entry->d_tag != DT_NULL && entry->d_tag != tag) {
    entry++;
  }
  return entry != nullptr && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// The GNU linker adds the base to these addresses, unless they are read-only. Others do not.
template <typename T>
const T* Library::dynamic_table(int64_t tag) const {
  const uintptr_t value = dynamic_value(tag);
  return (const T*)(value == 0 || contains(value) ? value : _base + value);
}

// Only the hash table of the symbols tells.
size_t Library::symbol_count() const {
  if (const uint32_t* const classic = dynamic_table<uint32_t>(DT_HASH)) {
    return classic[1];
  }
  struct GnuHeader {
    uint32_t bucket_count;
    uint32_t first_symbol;
    uint32_t filter_words;
    uint32_t filter_shift;
  };
  const GnuHeader* const header = dynamic_table<GnuHeader>(DT_GNU_HASH);
  if (header == nullptr) {
    return 0;
  }
  // A bucket has the first symbol of its chain, and the lowest bit of a hash marks the end of one.
  const uint32_t* const buckets = (const uint32_t*)((const uint64_t*)(header + 1) + header->filter_words);
  const uint32_t* const hashes = buckets + header->bucket_count;
  uint32_t last = 0;
  for (const uint32_t* bucket = buckets; bucket < hashes; bucket++) {
    last = MAX2(last, *bucket);
  }
  while (last != 0 && (hashes[last - header->first_symbol] & 1) == 0) {
    last++;
  }
  return last + 1;
}

// The program itself has an empty name.
const char* Library::path() const {
  return *_path == '\0' ? program_invocation_short_name : _path;
}

bool Library::has_name(const char* prefix) const {
  return strncmp(Sources::file_of(_path), prefix, strlen(prefix)) == 0;
}

bool Library::needs(const Library& other) const {
  const uintptr_t own_name = other.dynamic_value(DT_SONAME);
  const char* const name = own_name != 0 ? other.dynamic_table<char>(DT_STRTAB) + own_name : Sources::file_of(other._path);
  for (const Elf64_Dyn* entry = (const Elf64_Dyn*)_dynamic; entry != nullptr && entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_NEEDED && strcmp(dynamic_table<char>(DT_STRTAB) + entry->d_un.d_val, name) == 0) {
      return true;
    }
  }
  return false;
}

// Calls go through a slot of the first two types. The third is a pointer in the library's data.
static const uint jump_slot = AMD64_ONLY(R_X86_64_JUMP_SLOT) AARCH64_ONLY(R_AARCH64_JUMP_SLOT);
static const uint global_data = AMD64_ONLY(R_X86_64_GLOB_DAT) AARCH64_ONLY(R_AARCH64_GLOB_DAT);
static const uint absolute = AMD64_ONLY(R_X86_64_64) AARCH64_ONLY(R_AARCH64_ABS64);

void Library::slots_do(SlotClosure& closure) const {
  const Elf64_Sym* const symbols = dynamic_table<Elf64_Sym>(DT_SYMTAB);
  const char* const names = dynamic_table<char>(DT_STRTAB);
  const auto do_table = [&](int tag, int size_tag, size_t first) {
    const Elf64_Rela* const relocations = dynamic_table<Elf64_Rela>(tag);
    for (size_t i = first, count = dynamic_value(size_tag) / sizeof(Elf64_Rela); i < count; i++) {
      const Elf64_Rela& relocation = relocations[i];
      const uint type = ELF64_R_TYPE(relocation.r_info);
      const uintptr_t address = _base + relocation.r_offset;
      if ((type == jump_slot || type == global_data || type == absolute) && relocation.r_addend == 0 && is_aligned(address, sizeof(uintptr_t))) {
        const uint function = Functions::index_of(names + symbols[ELF64_R_SYM(relocation.r_info)].st_name);
        if (function < Functions::count) {
          closure.do_slot({(uintptr_t*)address, function, type == absolute});
        }
      }
    }
  };
  // The relative ones come first, and name no symbol.
  do_table(DT_RELA, DT_RELASZ, dynamic_value(DT_RELACOUNT));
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
