// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package example;

import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** {@code -prof gc} says how much this allocates; {@code -prof heapsampler} says on which lines. */
@State(Scope.Thread)
public class JoinBenchmark {
  @Param({"10", "1000"})
  int count;

  @Benchmark
  public String join() {
    List<String> numbers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String number = Integer.toString(i);
      numbers.add(number);
    }
    return String.join(",", numbers);
  }
}
