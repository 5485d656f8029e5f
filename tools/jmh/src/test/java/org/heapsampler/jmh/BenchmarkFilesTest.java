// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BenchmarkFilesTest {
  @Test
  void anyParameterGivesAPlainFileNameOfItsOwn() {
    String longText = "x".repeat(1000);
    Stream<String> parameters =
        Stream.of("a/b", "a_b", "a b", "../../a", "堆", "栈", longText + "1", longText + "2");
    assertThat(parameters.map(value -> BenchmarkFiles.fileName("a.B.m-avgt-p=" + value)))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("a\\.B\\.m-avgt-p=[\\w.-]{1,220}"));
  }
}
