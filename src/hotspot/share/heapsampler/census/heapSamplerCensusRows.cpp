// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/census/heapSamplerCensusRows.hpp"
#include "heapsampler/stack/heapSamplerStack.hpp"

namespace heapsampler {

static const uint32_t none = Index::none;

static const ProfileLayout::Field sample_types[] = {{"native_space", "bytes"}, {"inuse_objects", "count"}, {"inuse_space", "bytes"}};
static const ProfileLayout::Field labels[] = {{"class", nullptr}, {"path", nullptr}, {"path_objects", nullptr}, {"root_threads", "count"}};

const ProfileLayout CensusRows::layout = {sample_types, type_count, inuse_space, {"space", "bytes"}, labels, ARRAY_SIZE(labels)};

CensusRows::CensusRows(const Holdings& holdings, const Selection& selection, uint most_frames, ProfileWriter& writer) :
  _holdings(holdings),
  _selection(selection),
  _most_frames(most_frames),
  _writer(writer),
  _named(writer.memory().allocate_zeroed<Named>(holdings.texts().count())),
  _gathered_classes(writer.memory()),
  _locations(writer.memory()),
  _threads(0) {}

CensusRows::~CensusRows() {
  _writer.memory().free(_named, _holdings.texts().count() * sizeof(Named));
}

bool CensusRows::stays(uint32_t element) const {
  return _selection.is_kept(element) && !_holdings.elements()[element].is_remainder;
}

CensusRows::Named& CensusRows::named(uint32_t text) {
  Named& named = _named[text];
  if (named.location == 0) {
    named.location = _writer.locations().location_of_text(_holdings.texts()[text]);
    named.string = _writer.strings().id(_holdings.texts()[text]);
  }
  return named;
}

void CensusRows::gather_rows(uint32_t element) {
  _holdings.for_each_row(element, [&](const Holdings::Row& row) {
    Amount& gathered = _named[row.class_text].gathered;
    if (gathered.objects == 0) {
      _gathered_classes.append(row.class_text);
    }
    gathered.add(row.amount);
  });
}

void CensusRows::gather_branch(uint32_t element) {
  gather_rows(element);
  for (uint32_t child = _holdings.elements()[element].first_child; child != none; child = _holdings.elements()[child].next_sibling) {
    gather_branch(child);
  }
}

void CensusRows::write_gathered() {
  if (_gathered_classes.length() == 0) {
    return;
  }
  uint32_t frames[max_depth + 1];
  uint depth = 0;
  const uint32_t first = _locations.length() - MIN2(_locations.length(), _most_frames - 1);
  if (first > 0) {
    frames[depth++] = _writer.locations().location_of_text("[truncated]");
  }
  for (uint32_t i = first; i < _locations.length(); i++) {
    frames[depth++] = _locations[i];
  }
  const uint32_t path = _writer.strings().id(_path.text());
  const uint32_t path_objects = _writer.strings().id(_path_objects.text());
  _gathered_classes.for_each([&](uint32_t text) {
    Named& klass = named(text);
    const int64_t values[type_count] = {(int64_t)klass.gathered.native_bytes, (int64_t)klass.gathered.objects, (int64_t)klass.gathered.bytes};
    frames[depth] = klass.location;
    _writer.begin_row(frames, depth + 1, values);
    _writer.add_string(class_label, klass.string);
    _writer.add_string(path_label, path);
    _writer.add_string(path_objects_label, path_objects);
    if (_threads > 1) {
      _writer.add_number(root_threads_label, _threads);
    }
    _writer.end_row();
    klass.gathered = {};
  });
  _gathered_classes.truncate(0, 1);
}

// Calls f() with one more element on the path.
template <typename F>
void CensusRows::beneath(const char* text, uint32_t location, uint64_t objects, F f) {
  const bool is_root = _locations.length() == 0;
  const size_t path_length = _path.length();
  const size_t objects_length = _path_objects.length();
  if (_locations.append(location)) {
    _path.append(is_root ? "" : PathText::separator);
    _path.append(text);
    _path_objects.print("%s" UINT64_FORMAT, is_root ? "" : " ", objects);
    f();
    _path.truncate(path_length);
    _path_objects.truncate(objects_length);
    _locations.remove_last();
  }
}

// It recurses no deeper than a path is long.
void CensusRows::write_children(uint32_t first, const char* remainder_text) {
  const Blocks<Holdings::Element>& elements = _holdings.elements();
  for (uint32_t id = first; id != none; id = elements[id].next_sibling) {
    if (!stays(id)) {
      gather_branch(id);
    }
  }
  beneath(remainder_text, _writer.locations().location_of_text(remainder_text), 0, [&] { write_gathered(); });
  for (uint32_t id = first; id != none && _writer.wants_more(); id = elements[id].next_sibling) {
    const Holdings::Element& element = elements[id];
    if (stays(id)) {
      _threads = element.parent == none ? element.threads : _threads;
      beneath(_holdings.texts()[element.text], named(element.text).location, element.objects, [&] {
        gather_rows(id);
        write_gathered();
        write_children(element.first_child, Links::cut_text);
      });
    }
  }
}

bool CensusRows::write() {
  if (_writer.memory().ran_short()) {
    return false;
  }
  write_children(_holdings.first_root(), Links::other_roots_text);
  return !_path.has_failed() && !_path_objects.has_failed();
}

} // namespace heapsampler
