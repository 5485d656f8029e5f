// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/profile/heapSamplerPprof.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"

namespace {
enum ProfileField {
  profile_sample_type = 1, profile_sample, profile_mapping, profile_location, profile_function, profile_string_table,
  profile_time_nanos = 9, profile_duration_nanos, profile_period_type, profile_period, profile_comment,
  profile_default_sample_type
};
enum ValueTypeField { value_type_type = 1, value_type_unit };
enum SampleField { sample_location_id = 1, sample_value, sample_label };
enum LabelField { label_key = 1, label_str, label_num, label_num_unit };
enum MappingField {
  mapping_id = 1, mapping_memory_start, mapping_memory_limit, mapping_filename = 5,
  mapping_has_functions = 7, mapping_has_filenames, mapping_has_line_numbers, mapping_has_inline_frames
};
enum LocationField { location_id = 1, location_mapping_id, location_address, location_line };
enum LineField { line_function_id = 1, line_line };
enum FunctionField { function_id = 1, function_name, function_system_name, function_filename };
} // namespace

static const uint64_t address_limit = UCONST64(1) << 62;

// So much is encoded before it is compressed.
static const size_t piece_size = 256 * K;

HeapSampler::Pprof::Pprof(const Snapshot& snapshot, Buffer& out, const volatile bool* is_cancelled) :
  _snapshot(snapshot),
  _names(snapshot.recording().names()),
  _gzip(out),
  _is_cancelled(is_cancelled),
  _memory(Memory::transient),
  _strings(_memory),
  _folder_packages(_memory),
  _functions(_memory),
  _addresses(_memory),
  _function_index(_memory),
  _location_index(_memory),
  _location_of_frame(_memory.allocate_zeroed<uint32_t>(snapshot.name_counts().frames)),
  _function_of_method(_memory.allocate_zeroed<uint32_t>(snapshot.name_counts().methods)),
  _string_of_class(_memory.allocate_zeroed<uint32_t>(snapshot.name_counts().classes)) {
  string(""); // must be the first
  _words = {string("class"), string("bytes"), string("rate"), string("age"), string("milliseconds"), string("path"),
            string("path_objects"), string("thread"), string("thread_id"), string("id")};
}

HeapSampler::Pprof::~Pprof() {
  const Names::Counts& counts = _snapshot.name_counts();
  _memory.free(_location_of_frame, counts.frames * sizeof(uint32_t));
  _memory.free(_function_of_method, counts.methods * sizeof(uint32_t));
  _memory.free(_string_of_class, counts.classes * sizeof(uint32_t));
}

// Here and below, a lack of memory gives 0 and is noticed at the end.
uint32_t HeapSampler::Pprof::string(const char* utf8) {
  const uint32_t id = _strings.intern(utf8);
  return id == Index::none ? 0 : id;
}

uint32_t HeapSampler::Pprof::take_text() {
  const uint32_t id = string(_text.text());
  _text.clear();
  return id;
}

// Finds the id for a hash. A new id is also given to write_message.
template <typename F>
static uint32_t id_for(uint64_t hash, HeapSampler::Index& index, HeapSampler::Blocks<uint64_t>& hashes, F write_message) {
  uint32_t place = index.find(hash, [&](uint32_t other) { return hashes[other] == hash; });
  if (place == HeapSampler::Index::none) {
    place = index.add(hash, hashes, hash);
    write_message(place + 1);
  }
  return place + 1;
}

uint32_t HeapSampler::Pprof::function(uint32_t name, uint32_t system_name, uint32_t file) {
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
void HeapSampler::Pprof::note_folder_package(const char* class_signature) {
  const int most_parts = 4;
  const uint32_t most_packages = 100;
  Text::append_class(_text, class_signature);
  const char* const name = _text.text();
  size_t length = 0;
  int parts = 0;
  for (const char* dot = name; parts < most_parts && (dot = strchr(dot, '.')) != nullptr; dot++, parts++) {
    length = dot - name;
  }
  if (_folder_packages.count() < most_packages) {
    _folder_packages.intern(name, length);
  }
  _text.clear();
}

uint32_t HeapSampler::Pprof::method_function(uint32_t id) {
  if (_function_of_method[id] == 0) {
    const Names::MethodName& method = _names.method(id);
    const char* const class_signature = _names.string(method.class_signature);
    if (method.is_from_folder) {
      note_folder_package(class_signature);
    }
    Text::append_method(_text, class_signature, _names.string(method.name));
    const uint32_t name = string(_text.text());
    Text::append_utf8(_text, _names.string(method.signature));
    const uint32_t system_name = take_text();
    if (method.source_file != Index::none) {
      Text::append_source_path(_text, class_signature, _names.string(method.source_file));
    }
    _function_of_method[id] = function(name, system_name, take_text());
  }
  return _function_of_method[id];
}

// The address comes from the text alone, so it is the same in every dump and every run.
uint32_t HeapSampler::Pprof::add_location(uint32_t frame) {
  const char* const roots[Names::first_java_frame] = {"[other]", "[truncated]", "[folded]", "[no Java frame]"};
  const bool is_root = frame < Names::first_java_frame;
  const uint32_t function_used = is_root ? function(string(roots[frame]), 0, 0) : method_function(_names.frame(frame).method);
  if (function_used == 0) {
    return 0;
  }
  const int line = is_root ? 0 : MAX2(_names.frame(frame).line, 0);
  const uint64_t hash = Hash::of(_functions[function_used - 1], line);
  return _location_of_frame[frame] = id_for(hash, _location_index, _addresses, [&](uint32_t id) {
    _message.number(location_id, id);
    _message.number(location_mapping_id, 1);
    _message.number(location_address, hash % (address_limit - 1) + 1);
    _inner.number(line_function_id, function_used);
    _inner.number(line_line, line);
    _message.take(location_line, _inner);
    _profile.take(profile_location, _message);
  });
}

uint32_t HeapSampler::Pprof::class_string(uint32_t klass) {
  if (_string_of_class[klass] == 0) {
    if (klass == Names::other) {
      _text.append("[other]");
    } else {
      Text::append_class(_text, _names.string(_names.class_signature(klass)));
    }
    _string_of_class[klass] = take_text();
  }
  return _string_of_class[klass];
}

void HeapSampler::Pprof::text_label(uint32_t key, uint32_t value) {
  _inner.number(label_key, key);
  _inner.number(label_str, value);
  _sample.take(sample_label, _inner);
}

void HeapSampler::Pprof::number_label(uint32_t key, uint64_t value, uint32_t unit) {
  _inner.number(label_key, key);
  _inner.number(label_num, value);
  _inner.number(label_num_unit, unit);
  _sample.take(sample_label, _inner);
}

void HeapSampler::Pprof::read(const Rows::Row& row) {
  const Sites& sites = _snapshot.recording().sites();
  uint32_t frames[max_depth + 1];
  for (uint i = sites.read_stack(row.site, frames); i > 0; i--) {
    const uint32_t location = _location_of_frame[frames[i - 1]];
    _packed.varint(location != 0 ? location : add_location(frames[i - 1]));
  }
  _sample.take(sample_location_id, _packed);
  for (const int64_t value : row.values) {
    _packed.varint(value);
  }
  _sample.take(sample_value, _packed);

  const Sites::Labels labels = sites.labels(row.site);
  text_label(_words.klass, class_string(labels.klass));
  number_label(_words.bytes, row.object_bytes, _words.bytes);
  number_label(_words.rate, row.rate, _words.bytes);
  if (row.age_millis >= 0) {
    number_label(_words.age, row.age_millis, _words.milliseconds);
  }
  if (row.path.text != nullptr) {
    text_label(_words.path, string(row.path.text));
  }
  if (row.path.objects != nullptr) {
    text_label(_words.path_objects, string(row.path.objects));
  }
  if (labels.thread != Names::other) {
    const Names::ThreadName& thread = _names.thread(labels.thread);
    Text::append_utf8(_text, _names.string(thread.name));
    if (_text.length() > 0) {
      text_label(_words.thread, take_text());
    }
    number_label(_words.thread_id, thread.id, _words.id);
  } else if (_snapshot.recording().options().threads) {
    text_label(_words.thread, string("[other]"));
  }
  _profile.take(profile_sample, _sample);
  compress_full_piece();
}

void HeapSampler::Pprof::value_type(int field, const char* type, const char* unit) {
  _message.number(value_type_type, string(type));
  _message.number(value_type_unit, string(unit));
  _profile.take(field, _message);
}

void HeapSampler::Pprof::write_header() {
  const char* const types[Rows::type_count] = {"alloc_objects", "alloc_space", "inuse_objects", "inuse_space",
                                               "reachable_space", "recent_space", "survived_space", "peak_space"};
  for (int type = 0; type < Rows::type_count; type++) {
    value_type(profile_sample_type, types[type], type == Rows::alloc_objects || type == Rows::inuse_objects ? "count" : "bytes");
  }
  _profile.number(profile_default_sample_type, string(types[Rows::inuse_space]));
  value_type(profile_period_type, "space", "bytes");
  _profile.number(profile_period, _snapshot.recording().options().rate);

  const Recording::Summary& summary = _snapshot.summary();
  _profile.number(profile_time_nanos, summary.now_epoch_nanos);
  _profile.number(profile_duration_nanos, summary.now_nanos - summary.start_nanos);

  // The flags, and the brackets in the name, keep pprof from looking for a binary.
  _message.number(mapping_id, 1);
  _message.number(mapping_memory_limit, address_limit);
  _message.number(mapping_filename, string("[JVM]"));
  for (int flag = mapping_has_functions; flag <= mapping_has_inline_frames; flag++) {
    _message.number(flag, 1);
  }
  _profile.take(profile_mapping, _message);
}

void HeapSampler::Pprof::compress_full_piece() {
  if (_profile.length() >= piece_size) {
    _gzip.append(_profile, false /* is_last */);
    _profile.clear();
  }
}

bool HeapSampler::Pprof::wants_more() const {
  return !_gzip.has_failed() && (_is_cancelled == nullptr || !Atomic::load(_is_cancelled));
}

bool HeapSampler::Pprof::write(const Status& comments, const Paths* paths) {
  if (_memory.ran_short()) {
    return false;
  }
  write_header();
  auto add_comment = [&](const char* fact) {
    Text::append_utf8(_text, fact);
    _profile.number(profile_comment, take_text());
  };
  add_comment("heapsampler_format: 1");
  Status recording;
  recording.add_recording(_snapshot.recording(), _snapshot.summary());
  recording.for_each(add_comment);
  comments.for_each(add_comment);
  if (!Rows::produce(_snapshot, paths, *this)) {
    return false;
  }
  for (uint32_t id = 0; id < _folder_packages.count(); id++) {
    _text.print("folder_package: %s", *_folder_packages[id] == '\0' ? "[unnamed package]" : _folder_packages[id]);
    _profile.number(profile_comment, take_text());
  }
  for (uint32_t id = 0; id < _strings.count(); id++) {
    compress_full_piece();
    _profile.bytes(profile_string_table, _strings[id], strlen(_strings[id]));
  }
  _gzip.append(_profile, true /* is_last */);
  return !_gzip.has_failed() && !_memory.ran_short() && !recording.has_failed() && !comments.has_failed() &&
         !_sample.has_failed() && !_message.has_failed() && !_inner.has_failed() && !_packed.has_failed() && !_text.has_failed();
}
