// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.zip.GZIPInputStream;

/** A profile of any kind. Reading one also checks the rules that hold for every profile. */
public record Profile(Rows rows, Fields comments, long period, long timeNanos, long durationNanos) {
  private static final String BEGIN = "-----BEGIN HEAP PROFILE-----";
  private static final String END = "-----END HEAP PROFILE-----";

  public static Profile read(Path file) {
    try {
      return parse(Files.readAllBytes(file));
    } catch (IOException e) {
      throw new UncheckedIOException(file.toString(), e);
    }
  }

  public static Profile parse(byte[] gzipped) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(gzipped))) {
      byte[] message = in.readAllBytes();
      // A member ends with its own length. Some readers ignore all members but the first.
      int lastMember =
          ByteBuffer.wrap(gzipped).order(ByteOrder.LITTLE_ENDIAN).getInt(gzipped.length - 4);
      Check.equal(message.length, lastMember, "bytes in the last gzip member");
      return new ProfileDecoder(new Message(ByteBuffer.wrap(message))).decode();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the output of {@code HeapSampler.dump file=-}. */
  public static Profile parseDump(String output) {
    Check.contains(output, BEGIN, END);
    String base64 = output.substring(output.indexOf(BEGIN) + BEGIN.length(), output.indexOf(END));
    return parse(Base64.getDecoder().decode(base64.replace("\n", "")));
  }
}
