// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/pprof/heapSamplerProfileFields.hpp"
#include "heapsampler/pprof/heapSamplerProfileLocations.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"

namespace heapsampler {

static const uint64_t only_mapping = 1;
static const uint64_t address_limit = UCONST64(1) << 62;

ProfileLocations::ProfileLocations(const Names& names, Names::Counts counts, Memory& memory, ProfileStrings& strings,
                                   Protobuf& profile) :
  _names(names),
  _counts(counts),
  _memory(memory),
  _strings(strings),
  _profile(profile),
  _functions(memory),
  _locations(memory),
  _function_index(memory),
  _location_index(memory),
  _folder_packages(memory),
  _location_of_frame(memory.allocate_zeroed<uint32_t>(counts.frames)),
  _function_of_method(memory.allocate_zeroed<uint32_t>(counts.methods)) {}

ProfileLocations::~ProfileLocations() {
  _memory.free(_location_of_frame, _counts.frames * sizeof(uint32_t));
  _memory.free(_function_of_method, _counts.methods * sizeof(uint32_t));
}

// The flags, and the brackets in the name, keep pprof from looking for a binary.
void ProfileLocations::write_mapping() {
  _message.number(mapping_id, only_mapping);
  _message.number(mapping_memory_limit, address_limit);
  _message.number(mapping_filename, _strings.id("[JVM]"));
  for (int flag = mapping_has_functions; flag <= mapping_has_inline_frames; flag++) {
    _message.number(flag, 1);
  }
  _profile.take(profile_mapping, _message);
}

// Finds the id for a hash. A new id is also given to write_message.
template <typename F>
static uint32_t id_for(uint64_t hash, Index& index, Blocks<uint64_t>& hashes, F write_message) {
  uint32_t place = index.find(hash, [&](uint32_t other) { return hashes[other] == hash; });
  if (place == Index::none) {
    place = index.add(hash, hashes, hash);
    write_message(place + 1);
  }
  return place + 1;
}

uint32_t ProfileLocations::function(uint32_t name, uint32_t system_name, uint32_t file) {
  auto hash_of = [&](uint32_t id) { return Hash::of_bytes(_strings[id], strlen(_strings[id])); };
  const uint64_t hash = Hash::of(hash_of(system_name != 0 ? system_name : name), hash_of(file));
  return id_for(hash, _function_index, _functions, [&](uint32_t id) {
    _message.number(function_id, id);
    _message.number(function_name, name);
    _message.number(function_system_name, system_name);
    _message.number(function_filename, file);
    _profile.take(profile_function, _message);
  });
}

// A package's first parts say whose it is, and few of them differ.
void ProfileLocations::note_folder_package(const char* class_signature) {
  const int most_parts = 4;
  const uint32_t most_packages = 100;
  Text::append_class(_strings.draft(), class_signature);
  const char* const name = _strings.draft().text();
  size_t length = 0;
  int parts = 0;
  for (const char* dot = name; parts < most_parts && (dot = strchr(dot, '.')) != nullptr; dot++, parts++) {
    length = dot - name;
  }
  if (_folder_packages.count() < most_packages) {
    _folder_packages.intern(name, length);
  }
  _strings.draft().clear();
}

void ProfileLocations::describe_folder_packages(Facts& facts) const {
  for (uint32_t id = 0; id < _folder_packages.count(); id++) {
    facts.add("folder_package", "%s", *_folder_packages[id] == '\0' ? "[unnamed package]" : _folder_packages[id]);
  }
}

uint32_t ProfileLocations::method_function(uint32_t id) {
  if (_function_of_method[id] == 0) {
    const Names::MethodName& method = _names.method(id);
    const char* const class_signature = _names.string(method.class_signature);
    if (method.is_from_folder) {
      note_folder_package(class_signature);
    }
    Buffer& text = _strings.draft();
    Text::append_method(text, class_signature, _names.string(method.name));
    const uint32_t name = _strings.id(text.text());
    Text::append_utf8(text, _names.string(method.signature));
    const uint32_t system_name = _strings.take_draft();
    if (method.source_file != Index::none) {
      Text::append_source_path(text, class_signature, _names.string(method.source_file));
    }
    _function_of_method[id] = function(name, system_name, _strings.take_draft());
  }
  return _function_of_method[id];
}

// The address comes from the text alone, so it is the same in every dump and every run.
uint32_t ProfileLocations::add_location(uint32_t frame) {
  const char* const markers[Names::first_java_frame] = {"[other]", "[truncated]", "[folded]", "[no Java frame]"};
  const bool is_marker = frame < Names::first_java_frame;
  const uint32_t function_used = is_marker ? function(_strings.id(markers[frame]), 0, 0) : method_function(_names.frame(frame).method);
  if (function_used == 0) {
    return 0;
  }
  const int line = is_marker ? 0 : MAX2(_names.frame(frame).line, 0);
  const uint64_t hash = Hash::of(_functions[function_used - 1], line);
  return _location_of_frame[frame] = id_for(hash, _location_index, _locations, [&](uint32_t id) {
    _message.number(location_id, id);
    _message.number(location_mapping_id, only_mapping);
    _message.number(location_address, hash % (address_limit - 1) + 1);
    _line.number(line_function_id, function_used);
    _line.number(line_line, line);
    _message.take(location_line, _line);
    _profile.take(profile_location, _message);
  });
}

} // namespace heapsampler
