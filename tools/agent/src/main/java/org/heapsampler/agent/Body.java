// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The bytes of an answer. Each client that it is meant for closes it once. */
sealed interface Body extends Closeable {
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  long size() throws IOException;

  InputStream open();

  void shareWith(int moreClients);

  static Body onDisk(Content content) throws IOException {
    try (ScratchFile file = ScratchFile.empty()) {
      content.writeTo(file.output());
      return of(file);
    }
  }

  /** The file stays open until both the caller and the body's clients have closed it. */
  static Body of(ScratchFile file) {
    return new OnDisk(file.sharedWith(1));
  }

  /** A few lines of text. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Small(byte[] bytes) implements Body {
    @Override
    public long size() {
      return bytes.length;
    }

    @Override
    public InputStream open() {
      return new ByteArrayInputStream(bytes);
    }

    @Override
    public void shareWith(int moreClients) {}

    @Override
    public void close() {}
  }

  /** A profile or a page, which so takes no heap while a slow client reads it. */
  record OnDisk(ScratchFile file) implements Body {
    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public InputStream open() {
      return file.input();
    }

    @Override
    public void shareWith(int moreClients) {
      file.sharedWith(moreClients);
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
