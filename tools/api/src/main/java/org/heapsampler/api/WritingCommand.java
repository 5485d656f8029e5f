// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.Base64;
import org.heapsampler.api.HeapSamplerException.Reason;
import org.heapsampler.options.FilePattern;

/** A command that makes a profile, with all its arguments except where the profile goes. */
record WritingCommand(HeapSampler sampler, String verb, Arguments arguments) {
  private static final String BEGIN = "-----BEGIN HEAP PROFILE-----";
  private static final String END = "-----END HEAP PROFILE-----";

  Profile toProfile() {
    try {
      return Profile.read(toBytes());
    } catch (IOException e) {
      throw new HeapSamplerException(
          Reason.FAILED, "The JVM's profile cannot be read: " + e.getMessage(), e);
    }
  }

  byte[] toBytes() {
    String output = sampler.execute(verb, arguments.with("file", "-"));
    int begin = output.indexOf(BEGIN);
    int end = output.lastIndexOf(END);
    if (begin < 0 || end < begin) {
      throw new HeapSamplerException(
          Reason.FAILED,
          "The profile arrived incomplete: the JVM is exiting, or the profile is too large to"
              + " send. `jcmd PID HeapSampler.%s file=...` writes one of any size."
                  .formatted(verb));
    }
    return decode(output, begin + BEGIN.length(), end);
  }

  void toFile(Path file) {
    String literal = FilePattern.literal(file.toAbsolutePath().toString()).text();
    sampler.execute(verb, arguments.with("file", literal));
  }

  /** Goes line by line, since this may be the profiled JVM, with no heap to spare for copies. */
  private static byte[] decode(String text, int from, int to) {
    long digits =
        CharBuffer.wrap(text, from, to).chars().filter(c -> c != '\n' && c != '=').count();
    ByteBuffer bytes = ByteBuffer.allocate((int) (digits * 3 / 4));
    for (int start = from; start < to; ) {
      int end = text.indexOf('\n', start);
      bytes.put(Base64.getDecoder().decode(text.substring(start, end)));
      start = end + 1;
    }
    return bytes.array();
  }
}
