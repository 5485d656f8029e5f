// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/output/heapSamplerFiles.hpp"
#include "heapsampler/output/heapSamplerSeries.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "runtime/os.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace heapsampler {

Series::Series(const Settings& settings) :
  _settings(settings),
  _memory(Memory::essentials),
  _files(_memory),
  _next_nanos(0),
  _last_failed(false),
  _has_file(false) {}

// The newest quarter stays, and so does the first file. Of the rest, the one goes whose
// neighbours are closest in time, which leaves an even spread.
uint32_t Series::least_missed() const {
  const uint32_t newest_kept = _files.length() - MAX2((uint32_t)_settings.keep / 4, 1u);
  uint32_t best = 0;
  jlong best_gap = max_jlong;
  for (uint32_t i = 1; i < newest_kept; i++) {
    const jlong gap = _files[i + 1].nanos - _files[i - 1].nanos;
    if (gap < best_gap) {
      best = i;
      best_gap = gap;
    }
  }
  return best;
}

void Series::remove(uint32_t index) {
  const Written file = _files[index];
  Buffer path;
  Files::expand(_settings.file, file.millis, path);
  struct stat status;
  if (!path.has_failed() && os::stat(path.text(), &status) == 0 &&
      (uint64_t)status.st_ino == file.inode && (uint64_t)status.st_size == file.size) {
    ::unlink(path.text());
    // The folders that are named after the file's time go with it, if they are now empty.
    for (const size_t timed = Files::length_to_timed_name(_settings.file, path); path.length() > timed;) {
      path.truncate(strrchr(path.text(), '/') - path.text());
      ::rmdir(path.text());
    }
  }
  uint32_t position = 0;
  _files.retain([&](const Written&) { return position++ != index; });
}

void Series::add(const Buffer& path, jlong millis) {
  assert_holds_up_no_safepoint();
  Atomic::store(&_has_file, true);
  struct stat status;
  if (Files::has_time(_settings.file) && os::stat(path.text(), &status) == 0 &&
      _files.append({millis, os::javaTimeNanos(), (uint64_t)status.st_ino, (uint64_t)status.st_size}) &&
      _files.length() > _settings.keep) {
    remove(least_missed());
  }
}

} // namespace heapsampler
