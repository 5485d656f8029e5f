// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILEFIELDS_HPP
#define SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILEFIELDS_HPP

#include "utilities/globalDefinitions.hpp"

namespace heapsampler {

// The field numbers of pprof's profile.proto, by message.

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

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILEFIELDS_HPP
