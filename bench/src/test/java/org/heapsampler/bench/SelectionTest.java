// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.heapsampler.bench.profilers.Profiler;
import org.heapsampler.bench.workloads.Workload;
import org.junit.jupiter.api.Test;

class SelectionTest {
  private static Selection parse(String... words) {
    return Selection.parse(List.of(new CostSection(), new DumpSection()), List.of(words));
  }

  @Test
  void noWordsMeanAll() {
    assertThat(parse().sections()).map(Section::name).containsExactly("cost", "dump");
    assertThat(parse().profilers()).containsExactly(Profiler.values());
  }

  @Test
  void workloadAloneMeansItsCostInAnyLetterCase() {
    Selection selection = parse("H2", "ours", "--effort=0.5");
    assertThat(selection.sections()).map(Section::name).containsExactly("cost");
    assertThat(selection.workloads()).containsExactly(Workload.H2);
    assertThat(selection.profilers()).containsExactly(Profiler.OURS);
    assertThat(selection.effort()).isEqualTo(0.5);
  }

  @Test
  void aPartSelectsItsSectionAndLeavesOutTheOtherParts() {
    List<Section> all = List.of(new DumpSection(), new CensusSection());
    Selection selection = Selection.parse(all, List.of("census-shapes"));
    assertThat(selection.sections()).map(Section::name).containsExactly("census");
    assertThat(selection.parts()).containsExactly("census-shapes");
    assertThat(Selection.parse(all, List.of("census")).parts())
        .isEqualTo(new CensusSection().parts());
  }

  @Test
  void wrongWordsAreRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse("dump", "javacc"))
        .withMessageContainingAll("Unknown: javacc", "workloads:");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse("--effort=0"))
        .withMessageContaining("--effort=0");
  }
}
