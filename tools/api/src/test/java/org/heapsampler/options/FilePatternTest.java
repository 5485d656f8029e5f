// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilePatternTest {
  private static final Instant TIME = Instant.parse("2027-01-02T03:04:05.006Z");

  @ParameterizedTest
  @CsvSource({
    "heap-%p-%t.pb.gz, heap-7-2027-01-02_03-04-05-006.pb.gz",
    "out.pb.gz, out-7.pb.gz",
    "out.pprof, out-7.pprof",
    "out, out-7",
    "100%%p.pb, 100%p-7.pb",
    "5%$1.pb, 5%$1-7.pb"
  })
  void eachProcessGetsANameOfItsOwn(String pattern, String name) {
    assertThat(new FilePattern(pattern).perProcess().expand(7, TIME)).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "%p", "%%t%", "50% $1"})
  void aLiteralStandsForItself(String name) {
    assertThat(FilePattern.literal(name).expand(7, TIME)).isEqualTo(name);
  }
}
