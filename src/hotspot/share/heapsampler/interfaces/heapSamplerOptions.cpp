// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/interfaces/heapSamplerOptions.hpp"
#include "heapsampler/output/heapSamplerFiles.hpp"
#include "heapsampler/stack/heapSamplerStack.hpp"
#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "utilities/powerOfTwo.hpp"

#include <ctype.h>

namespace heapsampler {

using Type = Options::Type;

static const int at_start = Options::flag | Options::start;
static const int heap_only = 1 << (int)Kind::heap;
static const int native = 1 << (int)Kind::native;
static const int any_kind = (1 << kind_count) - 1;
static const uint64_t millisecond = NANOSECS_PER_MILLISEC;
static const uint64_t day = 24 * 3600 * NANOSECS_PER_SEC;
static const uint64_t longest = 3650 * day;

const Options::Definition Options::definitions[] = {
  {"name", Type::text, at_start | dump | name_only, any_kind, offsetof(Options, settings.name), 1, sizeof(settings.name) - 1, "default",
   "Name of the recording; one that is not of the heap is named after its kind"},
  {"event", Type::text, at_start, any_kind, offsetof(Options, events), 1, sizeof(events) - 1, "heap",
   "What to record: heap, native or census, or several as in heap+native for a recording of each"},
  {"rate", Type::size, at_start, heap_only | native, offsetof(Options, settings.rate), 0, max_jint, "512k",
   "Mean bytes between samples; 0 samples every allocation"},
  {"depth", Type::number, at_start, any_kind, offsetof(Options, settings.depth), 1, max_depth, "1024",
   "Most frames kept of a stack, innermost first"},
  {"threads", Type::boolean, at_start, any_kind, offsetof(Options, settings.threads), 0, 1, "false",
   "Label samples with their thread's name and id"},
  {"onlythread", Type::number, at_start, heap_only, offsetof(Options, settings.only_thread), 1, max_jlong, nullptr,
   "Sample only the thread with this Thread.threadId()"},
  {"jit", Type::boolean, at_start, heap_only, offsetof(Options, settings.jit), 0, 1, "true",
   "Count what a thread allocates in asking the JIT compiler to compile a method"},
  {"delay", Type::duration, at_start, any_kind, offsetof(Options, settings.delay_nanos), 0, longest, nullptr,
   "Start this much later"},
  {"duration", Type::duration, at_start, any_kind, offsetof(Options, settings.duration_nanos), 0, longest, nullptr,
   "Stop after this long"},
  {"file", Type::text, at_start | dump | census, any_kind, offsetof(Options, settings.file), 1, sizeof(settings.file) - 1, nullptr,
   "Where to write the profile; %p is the process id and %t the time. In a dump or a census, - prints it as base64"},
  {"exitgc", Type::boolean, at_start, heap_only, offsetof(Options, settings.exit_gc), 0, 1, "true",
   "Collect before the profile at exit; with interval, the default is false"},
  {"interval", Type::duration, at_start, any_kind, offsetof(Options, settings.interval_nanos), 10 * millisecond, longest, nullptr,
   "Also write the file this often"},
  {"keep", Type::number, at_start, any_kind, offsetof(Options, settings.keep), 1, 10000, "100",
   "How many of the files written at intervals to keep"},
  {"autogc", Type::boolean, at_start, heap_only, offsetof(Options, settings.auto_gc), 0, 1, "false",
   "Ask for a concurrent cycle when unexamined memory has grown, within 1% of CPU; with interval, the default is true"},
  {"checkpoints", Type::boolean, at_start, heap_only, offsetof(Options, settings.checkpoints), 0, 1, "false",
   "Collect and write a profile at growing gaps, for up to a tenth of the time; not for a service"},
  {"gc", Type::boolean, dump, any_kind, offsetof(Options, gc), 0, 1, "true",
   "Run a whole-heap collection first; for a census the default is false, and a native profile never collects"},
  {"paths", Type::boolean, at_start | dump, heap_only, offsetof(Options, settings.dump.paths), 0, 1, "false",
   "Find each reachable sample's path from a root, in a pause"},
  {"pathslimit", Type::duration, at_start | dump, any_kind & ~native, offsetof(Options, settings.dump.paths_limit_nanos), 0, longest, "5s",
   "Longest pause for finding paths, or for a census"},
  {"pathslimit", Type::duration, census, any_kind, offsetof(Options, settings.dump.paths_limit_nanos), 0, longest, nullptr,
   "Longest pause; without it, the census runs to its end"},
};

const int Options::definition_count = ARRAY_SIZE(definitions);
static_assert(ARRAY_SIZE(Options::definitions) <= 32, "each needs a bit in `given`");

struct Unit {
  const char* name;
  uint64_t factor;
};

static const Unit no_units[] = {{"", 1}, {}};
static const Unit size_units[] = {{"", 1}, {"b", 1}, {"k", K}, {"kb", K}, {"kib", K}, {"m", M}, {"mb", M}, {"mib", M},
                                  {"g", G}, {"gb", G}, {"gib", G}, {}};
static const Unit time_units[] = {{"ms", millisecond}, {"s", NANOSECS_PER_SEC}, {"m", day / 24 / 60}, {"min", day / 24 / 60},
                                  {"h", day / 24}, {"d", day}, {}};

static const char* const spaces = " \t\r\n";

// Digits, perhaps a fraction, and a unit. Whole numbers are exact; too large ones give UINT64_MAX.
static bool parse_quantity(const char* text, const Unit* units, uint64_t& result) {
  const char* at = text;
  uint64_t whole = 0;
  for (; isdigit((u1)*at); at++) {
    whole = whole > UINT64_MAX / 10 - 1 ? UINT64_MAX : whole * 10 + (*at - '0');
  }
  bool has_digits = at != text;
  double fraction = 0;
  if (*at == '.') {
    double place = 0.1;
    for (at++; isdigit((u1)*at); at++, place /= 10) {
      fraction += place * (*at - '0');
      has_digits = true;
    }
  }
  at += strspn(at, spaces);
  if (has_digits && *at == '\0' && whole == 0 && fraction == 0) {
    result = 0;
    return true;
  }
  for (const Unit* unit = units; has_digits && unit->name != nullptr; unit++) {
    if (strcasecmp(at, unit->name) == 0) {
      result = whole >= UINT64_MAX / 2 / unit->factor ? UINT64_MAX
                                                      : whole * unit->factor + (uint64_t)(fraction * (double)unit->factor + 0.5);
      // Part of a byte is more likely a slip than a wish, and above all must not become 0.
      return fraction == 0 || (unit->factor > 1 && result > 0);
    }
  }
  return false;
}

void Options::set(const Definition& definition, const char* value, Error& error) {
  void* const field = (char*)this + definition.offset;
  const char* const key = definition.key;
  if (definition.type == Type::boolean) {
    *(bool*)field = value == nullptr || strcasecmp(value, "true") == 0;
    if (!*(bool*)field && strcasecmp(value, "false") != 0) {
      error.set(Error::argument, "Option %s must be true or false, not \"%s\".", key, value);
    }
    return;
  }
  if (value == nullptr || *value == '\0') {
    return error.set(Error::argument, "Option %s needs a value.", key);
  }
  if (definition.type == Type::text) {
    if (strlen(value) > definition.max) {
      return error.set(Error::argument, "Option %s is too long: the limit is " UINT64_FORMAT " bytes.", key, definition.max);
    }
    for (const char* at = value; *at != '\0'; at++) {
      if ((u1)*at < ' ' || *at == 0x7f) {
        return error.set(Error::argument, "Option %s must not contain a control character.", key);
      }
    }
    strcpy((char*)field, value);
    return;
  }
  const bool is_size = definition.type == Type::size;
  const bool is_duration = definition.type == Type::duration;
  uint64_t number;
  if (!parse_quantity(value, is_size ? size_units : is_duration ? time_units : no_units, number)) {
    return error.set(Error::argument, "Option %s must be %s, not \"%s\".", key,
                     is_size ? "a size such as 4096, 512k or 1m" :
                     is_duration ? "a time with its unit, such as 500ms, 30s, 5m, 2h or 1d" : "a whole number", value);
  }
  if (number < definition.min || number > definition.max) {
    return error.set(Error::argument, "Option %s must be from " UINT64_FORMAT "%s to " UINT64_FORMAT "%s, not \"%s\".", key,
                     definition.min / (is_duration ? millisecond : 1), is_duration ? "ms" : "",
                     definition.max / (is_duration ? day : 1), is_duration ? "d" : "", value);
  }
  memcpy(field, &number, sizeof(number));
}

Options::Options() {
  Error error;
  for (const Definition& definition : definitions) {
    if (definition.default_text != nullptr) {
      set(definition, definition.default_text, error);
    }
  }
  assert(!error.is_set(), "%s", error.message());
}

// Reads up to one of `ends`, or to the closing quote, and drops the spaces around the result.
static void read_word(const char*& at, const char* ends, Buffer& word, Error& error) {
  word.clear();
  if (*at == '"' || *at == '\'') {
    const char* const close = strchr(at + 1, *at);
    if (close == nullptr || strchr(ends, close[1]) == nullptr) {
      return error.set(Error::argument, "The quotes in %s do not enclose a whole value.", at);
    }
    word.append(at + 1, close - at - 1);
    at = close + 1;
    return;
  }
  size_t length = strcspn(at, ends);
  const char* const start = at;
  at += length;
  while (length > 0 && strchr(spaces, start[length - 1]) != nullptr) {
    length--;
  }
  word.append(start, length);
}

static void refuse_key(Options::Use use, const char* key, bool follows_text, Error& error) {
  Buffer known;
  for (const Options::Definition& definition : Options::definitions) {
    if ((definition.uses & use) != 0) {
      known.print("%s%s", known.length() == 0 ? "The options are " : ", ", definition.key);
    }
  }
  error.set(Error::argument, "Unknown option \"%s\". %s.%s", key,
            known.length() == 0 ? "This command has none" : known.text(),
            follows_text ? " A value with a space or a comma needs quotes that reach the JVM, as in 'file=\"a b.pb.gz\"'." : "");
}

// Gives definition_count if there is no such option.
static int index_of(const char* key, Options::Use use) {
  int i = 0;
  while (i < Options::definition_count && ((Options::definitions[i].uses & use) == 0 || strcasecmp(Options::definitions[i].key, key) != 0)) {
    i++;
  }
  return i;
}

void Options::parse(Use use, const char* text, Error& error) {
  const char* const separators = ", \t\r\n";
  Buffer key;
  Buffer value;
  bool follows_text = false;
  for (const char* at = text; *(at += strspn(at, separators)) != '\0' && !error.is_set();) {
    read_word(at, "=, \t\r\n", key, error);
    const size_t gap = strspn(at, spaces);
    const bool has_value = at[gap] == '=';
    if (has_value) {
      at += gap + 1;
      // In "file= gc=true" the space ends the value. In "rate = 1m" it does not.
      if (gap > 0 || use == flag) {
        at += strspn(at, spaces);
      }
      read_word(at, use == flag ? "," : separators, value, error);
    }
    const int i = index_of(key.text(), use);
    if (key.has_failed() || value.has_failed()) {
      error.set(Error::memory, "There is no memory to read the options.");
    } else if (i == definition_count) {
      refuse_key(use, key.text(), follows_text && !has_value, error);
    } else if ((given >> i & 1) != 0) {
      error.set(Error::argument, "Option %s is given twice.", definitions[i].key);
    } else {
      given |= 1u << i;
      follows_text = definitions[i].type == Type::text;
      set(definitions[i], has_value ? value.text() : nullptr, error);
    }
  }
  if (use == census && !is_given("pathslimit")) {
    settings.dump.paths_limit_nanos = longest;
  }
  if (settings.has_file() && !error.is_set()) {
    Files::check_pattern(settings.file, error);
  }
}

bool Options::is_given(const char* key) const {
  bool is_given = false;
  for (int i = 0; i < definition_count; i++) {
    is_given |= (given >> i & 1) != 0 && strcmp(definitions[i].key, key) == 0;
  }
  return is_given;
}

// Gives a bit for each kind.
int Options::parse_events(Error& error) const {
  int kinds = 0;
  Buffer word;
  for (const char* at = events; !error.is_set(); at++) {
    read_word(at += strspn(at, spaces), "+", word, error);
    int kind = 0;
    while (kind < kind_count && strcasecmp(word.text(), name_of((Kind)kind)) != 0) {
      kind++;
    }
    if (kind == kind_count) {
      error.set(Error::argument, "Option event must be heap, native or census, or several as in heap+native, not \"%s\".", events);
    }
    kinds |= 1 << kind;
    if (*at == '\0') {
      break;
    }
  }
  return kinds;
}

void Options::refuse_unless_applicable(int kinds, Error& error) const {
  for (int i = 0; i < definition_count; i++) {
    if ((given >> i & 1) != 0 && (definitions[i].kinds & kinds) == 0) {
      error.set(Error::argument, "Option %s does not apply to event=%s.", definitions[i].key, is_power_of_2(kinds) ? name_of((Kind)log2i(kinds)) : events);
    }
  }
}

void Options::complete(Settings& recording, Use use, bool is_one_of_several, Error& error) const {
  const bool is_heap = recording.kind == Kind::heap;
  if (!is_heap) {
    recording.exit_gc = recording.auto_gc = recording.checkpoints = recording.dump.paths = false;
  } else if (recording.interval_nanos > 0) {
    // Whoever stops a service waits only so long, and a collection of a large heap takes seconds.
    recording.exit_gc &= is_given("exitgc");
    recording.auto_gc |= !recording.checkpoints && !is_given("autogc");
  }
  if (!is_heap && !is_given("name")) {
    strcpy(recording.name, name_of(recording.kind));
  }
  // A census recording is of use only for what it writes unasked.
  if (!recording.has_file() && (use == flag || recording.interval_nanos > 0 || recording.checkpoints || recording.kind == Kind::census)) {
    strcpy(recording.file, Files::default_pattern(recording.kind));
    recording.has_default_file = true;
  } else if (recording.has_file() && is_one_of_several) {
    Buffer pattern;
    Buffer mark;
    pattern.append(recording.file);
    mark.print(".%s", name_of(recording.kind));
    Files::mark(pattern, mark.text());
    if (pattern.has_failed() || mark.has_failed() || pattern.length() >= sizeof(recording.file)) {
      return error.set(Error::argument, "Option file is too long to take the names of the kinds.");
    }
    strcpy(recording.file, pattern.text());
  }
}

uint Options::recordings(Use use, Settings* result, Error& error) const {
  const int kinds = parse_events(error);
  if (error.is_set()) {
    return 0;
  }
  const bool are_several = !is_power_of_2(kinds);
  refuse_unless_applicable(kinds, error);
  if (are_several && is_given("name")) {
    error.set(Error::argument, "Option name names one recording, but event=%s starts several. Start each by itself.", events);
  }
  if (strncmp(settings.name, Settings::agent_name_prefix, strlen(Settings::agent_name_prefix)) == 0) {
    error.set(Error::argument, "Option name must not start with \"%s\", which marks the recordings of agents.",
              Settings::agent_name_prefix);
  }
  if (prints_profile()) {
    error.set(Error::argument, "Option file can be - only in a dump.");
  }
  uint count = 0;
  for (int kind = 0; kind < kind_count; kind++) {
    if ((kinds >> kind & 1) != 0) {
      Settings& recording = result[count++] = settings;
      recording.kind = (Kind)kind;
      complete(recording, use, are_several, error);
    }
  }
  return error.is_set() ? 0 : count;
}

void Options::adapt_to(const Settings& recording, Error& error) {
  refuse_unless_applicable(1 << (int)recording.kind, error);
  if (!settings.has_file()) {
    strcpy(settings.file, recording.has_file() ? recording.file : Files::default_pattern(recording.kind));
  }
  gc &= recording.kind == Kind::heap || is_given("gc");
  if (recording.kind == Kind::native && gc) {
    error.set(Error::argument, "Option gc=true does not apply to event=native, whose profiles never collect. GC.run does.");
  }
  if (recording.kind == Kind::census && !is_given("pathslimit")) {
    settings.dump = recording.dump;
  }
}

} // namespace heapsampler
