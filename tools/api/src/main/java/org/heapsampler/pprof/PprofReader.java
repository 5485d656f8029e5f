// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipException;

/** Opens a profile, gzipped or not, and names the files that people mistake for one. */
public final class PprofReader {
  private static final int HEAD_BYTES = 32;
  private static final String GZIP_MAGIC = "\u001f\u008b";
  private static final Map<String, String> FOREIGN_MAGIC =
      Map.of(
          "FLR\0", "a Flight Recorder (JFR) file",
          "JAVA PROFILE", "a heap dump (hprof)",
          "PK\3\4", "a zip or jar archive",
          "<!", "an HTML page",
          "<html", "an HTML page",
          "heap profile:", "Go's text output (fetch it without debug=1)");

  /** One reading of a profile from start to end. */
  interface Pass<T> {
    T run(PprofDecoder decoder) throws IOException;
  }

  private PprofReader() {}

  /** Reads a whole profile. The message of any failure names the file. */
  public static Message read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      PushbackInputStream content = unzip(in);
      if (Files.size(file) > PprofDecoder.MAX_BYTES) {
        throw PprofException.tooLarge(PprofDecoder.MAX_BYTES_TEXT);
      }
      return decode(content, PprofDecoder::readMessage);
    } catch (PprofException e) {
      throw new PprofException(file + ": " + e.getMessage());
    } catch (NoSuchFileException e) {
      throw new NoSuchFileException(file.toString(), null, "no such file");
    } catch (AccessDeniedException e) {
      throw new AccessDeniedException(
          file.toString(), null, "permission denied; only its owner may read a profile");
    } catch (IOException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  /** Reads a whole profile, and closes the stream. */
  public static Message read(InputStream in) throws IOException {
    return read(in, PprofDecoder::readMessage);
  }

  /**
   * Like {@link #read(InputStream)}, but returns nothing if that would take more heap than this.
   */
  public static Optional<Message> readWithin(InputStream in, long heapBytes) throws IOException {
    return read(in, decoder -> decoder.readMessageWithin(heapBytes));
  }

  static <T> T read(InputStream in, Pass<T> pass) throws IOException {
    return decode(unzip(in), pass);
  }

  /** Returns the uncompressed content, once its first bytes show no other format. */
  private static PushbackInputStream unzip(InputStream in) throws IOException {
    try {
      PushbackInputStream content = new PushbackInputStream(in, HEAD_BYTES);
      if (head(content).startsWith(GZIP_MAGIC)) {
        content = new PushbackInputStream(Gzip.expanding(content), HEAD_BYTES);
      }
      String head = head(content);
      if (head.isEmpty()) {
        throw new PprofException("the file is empty");
      }
      for (Map.Entry<String, String> foreign : FOREIGN_MAGIC.entrySet()) {
        if (head.startsWith(foreign.getKey())) {
          throw new PprofException("this is " + foreign.getValue() + ", not a pprof heap profile");
        }
      }
      return content;
    } catch (EOFException | ZipException e) {
      throw explain(e);
    }
  }

  private static <T> T decode(PushbackInputStream content, Pass<T> pass) throws IOException {
    try (content) {
      return pass.run(new PprofDecoder(content));
    } catch (EOFException | ZipException e) {
      throw explain(e);
    }
  }

  private static PprofException explain(IOException gzipFailure) {
    return gzipFailure instanceof EOFException
        ? PprofException.cutShort()
        : PprofException.damaged("gzip: " + gzipFailure.getMessage());
  }

  private static String head(PushbackInputStream in) throws IOException {
    byte[] head = in.readNBytes(HEAD_BYTES);
    in.unread(head);
    return new String(head, ISO_8859_1);
  }
}
