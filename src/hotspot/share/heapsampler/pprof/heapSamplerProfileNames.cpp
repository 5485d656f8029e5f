// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/pprof/heapSamplerProfileNames.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"

namespace heapsampler {

ProfileNames::ProfileNames(ProfileWriter& writer, const Names& names, Names::Counts counts) :
  _writer(writer),
  _strings(writer.strings()),
  _names(names),
  _counts(counts),
  _clues(writer.memory()),
  _location_of_frame(writer.memory().allocate_zeroed<uint32_t>(counts.frames)),
  _function_of_method(writer.memory().allocate_zeroed<uint32_t>(counts.methods)),
  _string_of_class(writer.memory().allocate_zeroed<uint32_t>(counts.classes)) {}

ProfileNames::~ProfileNames() {
  _writer.memory().free(_location_of_frame, _counts.frames * sizeof(uint32_t));
  _writer.memory().free(_function_of_method, _counts.methods * sizeof(uint32_t));
  _writer.memory().free(_string_of_class, _counts.classes * sizeof(uint32_t));
}

uint32_t ProfileNames::method_function(uint32_t id) {
  if (_function_of_method[id] == 0) {
    const Names::MethodName& method = _names.method(id);
    const char* const class_signature = _names.string(method.class_signature);
    Buffer& text = _strings.draft();
    if (method.is_from_folder) {
      Text::append_class(text, class_signature);
      _clues.add_folder_class(text.text());
      text.clear();
    }
    Text::append_method(text, class_signature, _names.string(method.name));
    const uint32_t name = _strings.id(text.text());
    Text::append_utf8(text, _names.string(method.signature));
    const uint32_t system_name = _strings.take_draft();
    if (method.source_file != Index::none) {
      Text::append_source_path(text, class_signature, _names.string(method.source_file));
    }
    _function_of_method[id] = _writer.locations().function(name, system_name, _strings.take_draft());
  }
  return _function_of_method[id];
}

uint32_t ProfileNames::add_location(uint32_t frame) {
  const char* const markers[Names::first_java_frame] = {"[other]", "[truncated]", "[folded]", "[no Java frame]"};
  ProfileLocations& locations = _writer.locations();
  return _location_of_frame[frame] = frame < Names::first_java_frame ? locations.location_of_text(markers[frame]) :
         locations.location(method_function(_names.frame(frame).method), MAX2(_names.frame(frame).line, 0));
}

void ProfileNames::begin_row(uint32_t* frames, uint depth, const int64_t* values) {
  for (uint i = depth; i-- > 0;) {
    frames[i] = location_of(frames[i]);
  }
  _writer.begin_row(frames, depth, values);
}

void ProfileNames::add_class(uint label, uint32_t klass) {
  if (_string_of_class[klass] == 0) {
    if (klass == Names::other) {
      _strings.draft().append("[other]");
    } else {
      Text::append_class(_strings.draft(), _names.string(_names.class_signature(klass)));
    }
    _string_of_class[klass] = _strings.take_draft();
  }
  _writer.add_string(label, _string_of_class[klass]);
}

void ProfileNames::add_thread(uint name_label, uint id_label, uint32_t thread) {
  if (thread == Names::other) {
    return _writer.add_text(name_label, "[other]");
  }
  const Names::ThreadName& named = _names.thread(thread);
  Text::append_utf8(_strings.draft(), _names.string(named.name));
  // pprof cannot tell an empty text from none.
  if (_strings.draft().length() > 0) {
    _writer.add_string(name_label, _strings.take_draft());
  }
  _writer.add_number(id_label, named.id);
}

void ProfileNames::add_comments() {
  Facts facts;
  _clues.describe(facts);
  _writer.add_comments(facts);
}

} // namespace heapsampler
