// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;

/** The secret that clients must present. No message ever holds it. */
final class Token {
  private static final int MAX_FILE_BYTES = 4096;

  private final byte[] secret;

  private Token(byte[] secret) {
    this.secret = secret;
  }

  static Token read(Path file) throws IOException {
    // The path is not repeated either, since people put the token itself in its place.
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      throw new IOException("there is no such file, or it may not be read");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(MAX_FILE_BYTES + 1);
      String text = new String(content, UTF_8).replace("\uFEFF", "").strip();
      if (content.length > MAX_FILE_BYTES || !text.matches("[!-~]+")) {
        throw new IOException(
            "it must hold one line of ASCII without spaces, saved as UTF-8, of at most 4 KiB");
      }
      return new Token(text.getBytes(UTF_8));
    }
  }

  /** Takes a time that depends on the length of {@code presented} alone. */
  boolean matches(String presented) {
    return MessageDigest.isEqual(presented.getBytes(UTF_8), secret);
  }
}
