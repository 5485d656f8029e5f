// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/output/heapSamplerFiles.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "logging/log.hpp"
#include "runtime/os.hpp"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace heapsampler {

void Files::check_pattern(const char* pattern, Error& error) {
  for (const char* at = pattern; (at = strchr(at, '%')) != nullptr; at += 2) {
    if (at[1] != 'p' && at[1] != 't' && at[1] != '%') {
      return error.set(Error::argument, "Option file has an unknown pattern in \"%s\". "
                       "%%p is the process id, %%t the time and %%%% a percent sign.", pattern);
    }
  }
}

bool Files::has_time(const char* pattern) {
  const char* at = pattern;
  while ((at = strchr(at, '%')) != nullptr && at[1] != 't') {
    at += 2;
  }
  return at != nullptr;
}

// Calls that come close together get different times, since the first one's file may not exist yet.
static jlong next_millis() {
  static volatile jlong last = 0;
  const jlong most_ahead = 1000; // if the last time is further ahead, the clock has been set back
  for (;;) {
    const jlong before = Atomic::load(&last);
    const jlong now = os::javaTimeMillis();
    const jlong millis = before >= now && before < now + most_ahead ? before + 1 : now;
    if (Atomic::cmpxchg(&last, before, millis) == before) {
      return millis;
    }
  }
}

jlong Files::name_new_file(const char* pattern, Buffer& path) {
  jlong millis;
  Blocking::run([&] {
    struct stat status;
    do {
      path.clear();
      expand(pattern, millis = next_millis(), path);
    } while (has_time(pattern) && !path.has_failed() && os::stat(path.text(), &status) == 0);
  });
  return millis;
}

void Files::expand(const char* pattern, jlong millis, Buffer& path) {
  char folder[JVM_MAXPATHLEN];
  if (pattern[0] != '/' && os::get_current_directory(folder, sizeof(folder)) != nullptr) {
    path.print("%s%s", folder, strcmp(folder, "/") == 0 ? "" : "/");
  }
  for (const char* at = strncmp(pattern, "./", 2) == 0 ? pattern + 2 : pattern; *at != '\0'; at++) {
    if (*at != '%' || *++at == '%') {
      path.append(*at);
    } else if (*at == 'p') {
      path.print("%d", os::current_process_id());
    } else {
      Text::append_time(path, millis, true /* for_file */);
    }
  }
}

size_t Files::length_to_timed_name(const char* pattern, const Buffer& path) {
  Buffer at_another_time;
  expand(pattern, 0, at_another_time);
  const char* const text = path.text();
  const char* const other = at_another_time.text();
  size_t same = 0;
  while (text[same] != '\0' && text[same] == other[same]) {
    same++;
  }
  return same + strcspn(text + same, "/");
}

void Files::mark(Buffer& path, const char* mark) {
  const char* const extension = ".pb.gz";
  const size_t stem = path.length() - MIN2(path.length(), strlen(extension));
  const bool has_extension = strcmp(path.text() + stem, extension) == 0;
  path.truncate(has_extension ? stem : path.length());
  path.print("%s%s", mark, has_extension ? extension : "");
}

static void cannot_write(const char* path, const char* reason, Error& error) {
  error.set(Error::io, "Cannot write the file %s: %s.", path, reason);
}

// A new file beside its target, which takes the target's place only when it is complete.
class Draft : public StackObj {
  char _target[JVM_MAXPATHLEN];
  Buffer _path;
  int _descriptor;

  void create_folders(Error& error) {
    for (char* slash = _target; (slash = strchr(slash + 1, '/')) != nullptr && !error.is_set();) {
      *slash = '\0';
      struct stat status;
      const int problem = os::stat(_target, &status) != 0 && ::mkdir(_target, 0777) != 0 && errno != EEXIST ? errno : 0;
      *slash = '/';
      if (problem != 0) {
        error.set(Error::io, "Cannot write the file %s: cannot create the folder %.*s: %s.",
                  _target, (int)(slash - _target), _target, os::strerror(problem));
      }
    }
  }

public:
  Draft(const Buffer& target, Error& error) : _descriptor(-1) {
    if (target.has_failed() || target.length() >= sizeof(_target)) {
      cannot_write(target.text(), os::strerror(target.has_failed() ? ENOMEM : ENAMETOOLONG), error);
      return;
    }
    // Renaming would replace a symbolic link or a device itself.
    if (os::realpath(target.text(), _target, sizeof(_target)) == nullptr) {
      strcpy(_target, target.text());
    }
    struct stat status;
    const int problem = os::stat(_target, &status) == 0 ? 0 : errno;
    const char* const last_slash = strrchr(_target, '/');
    if (last_slash == nullptr) {
      cannot_write(_target, "the working folder no longer exists", error);
    } else if (last_slash[1] == '\0' || (problem == 0 && !S_ISREG(status.st_mode))) {
      cannot_write(_target, problem != 0 || S_ISDIR(status.st_mode) ? os::strerror(EISDIR) : "it is not a regular file", error);
    } else if (problem != 0 && problem != ENOENT) {
      cannot_write(_target, os::strerror(problem), error);
    } else {
      create_folders(error);
    }
    if (error.is_set()) {
      return;
    }
    _path.print("%.*s/.heapsampler-%d-" UINT64_FORMAT_X_0 ".tmp", (int)(last_slash - _target), _target,
                os::current_process_id(), Hash::of(os::javaTimeNanos(), p2i(this)));
    _descriptor = os::open(_path.text(), O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (_descriptor < 0) {
      cannot_write(_target, os::strerror(errno), error);
      _path.clear();
    }
  }

  ~Draft() {
    if (_descriptor >= 0) {
      ::close(_descriptor);
    }
    if (_path.length() > 0) {
      ::unlink(_path.text());
    }
  }

  void publish(const Buffer& content, Error& error) {
    if (os::write(_descriptor, content.text(), content.length())) {
      // Some file systems report a failed write only on closing.
      const int descriptor = _descriptor;
      _descriptor = -1;
      if (::close(descriptor) == 0 && ::rename(_path.text(), _target) == 0) {
        return _path.clear();
      }
    }
    cannot_write(_target, os::strerror(errno), error);
  }
};

void Files::write(const Buffer& path, const Buffer& content, Error& error) {
  assert_holds_up_no_safepoint();
  Draft draft(path, error);
  if (!error.is_set()) {
    draft.publish(content, error);
  }
}

void Files::check_writable(const char* pattern, Error& error) {
  Blocking::run([&] {
    Buffer path;
    expand(pattern, os::javaTimeMillis(), path);
    // A folder that is named after this moment would never be used. A path without a file name stays, to be refused.
    if (pattern[strlen(pattern) - 1] != '/') {
      path.truncate(length_to_timed_name(pattern, path));
    }
    Draft draft(path, error);
  });
}

void Files::check_at_start(const Settings& settings, Error& error) {
  if (settings.has_default_file) {
    Error warning;
    check_writable(settings.file, warning);
    if (warning.is_set()) {
      log_warning(heapsampler)("%s Choose another place with the option file.", warning.message());
    }
  } else if (settings.has_file()) {
    check_writable(settings.file, error);
  }
}

} // namespace heapsampler
