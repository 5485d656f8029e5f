// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import java.util.List;
import java.util.stream.Stream;

/** JVM options that change how objects are laid out, allocated, or reached from a stack. */
final class Shapes {
  /** Each suits every collector. Options that do not touch each other share a shape. */
  static final List<List<String>> ALL =
      Stream.of(
              "-XX:-UseTLAB",
              "-XX:TLABSize=2k -XX:-ResizeTLAB -XX:+ZeroTLAB -XX:+PreserveFramePointer",
              "-XX:+UseCompactObjectHeaders -XX:-TieredCompilation",
              "-XX:-UseCompressedOops -Xshare:off",
              "-XX:ObjectAlignmentInBytes=16 -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=12m",
              "-Xint",
              "-Xcheck:jni")
          .map(options -> List.of(options.split(" ")))
          .toList();

  private Shapes() {}
}
