// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/pprof/heapSamplerProfileFields.hpp"
#include "heapsampler/pprof/heapSamplerProfileLocations.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"

namespace heapsampler {

static const uint64_t only_mapping = 1;
static const uint64_t address_limit = UCONST64(1) << 62;

ProfileLocations::ProfileLocations(Memory& memory, ProfileStrings& strings, Protobuf& profile) :
  _strings(strings), _profile(profile), _functions(memory), _locations(memory), _function_index(memory), _location_index(memory) {}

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

// The address comes from the text alone, so it is the same in every dump and every run.
uint32_t ProfileLocations::location(uint32_t function_used, int line) {
  if (function_used == 0) {
    return 0;
  }
  const uint64_t hash = Hash::of(_functions[function_used - 1], line);
  return id_for(hash, _location_index, _locations, [&](uint32_t id) {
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
