// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

/** A {@code jvmtiCallFrame}. */
public record CallFrame(
    int bci,
    long methodId,
    String classSignature,
    String methodName,
    String methodSignature,
    String sourceFile,
    int lineNumber) {

  @Override
  public String toString() {
    return "%s%s%s@%d (%s:%d, id %x)"
        .formatted(
            classSignature, methodName, methodSignature, bci, sourceFile, lineNumber, methodId);
  }
}
