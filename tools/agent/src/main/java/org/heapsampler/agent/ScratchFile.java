// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Bytes on disk instead of on the application's heap. The file loses its name as soon as it is
 * open, so its space is freed when it is closed or the JVM ends, in whatever way.
 *
 * <p>It uses no {@code FileChannel}. Interrupting the thread of one slow client would close that
 * for all who share the answer.
 */
final class ScratchFile implements Closeable {
  private final RandomAccessFile file;
  private int users = 1;

  private ScratchFile(Path path) throws IOException {
    try {
      file = new RandomAccessFile(path.toFile(), "rw");
    } finally {
      Files.deleteIfExists(path);
    }
  }

  static ScratchFile empty() throws IOException {
    return new ScratchFile(Files.createTempFile(folder(), "heapsampler-", ""));
  }

  /** Takes over the file that {@code writer} creates, at a path that no other user can guess. */
  static ScratchFile writtenBy(Consumer<Path> writer) throws IOException {
    Path path = folder().resolve("heapsampler-" + UUID.randomUUID());
    writer.accept(path);
    return new ScratchFile(path);
  }

  /** A container whose file system is read-only still has {@code /dev/shm}. */
  private static Path folder() {
    String temporary = System.getProperty("java.io.tmpdir", "/tmp");
    return Stream.of(temporary, "/dev/shm")
        .map(Path::of)
        .filter(folder -> Files.isDirectory(folder) && Files.isWritable(folder))
        .findFirst()
        .orElseThrow(
            () -> Refusal.noDisk("Neither " + temporary + " nor /dev/shm is a writable folder."));
  }

  synchronized long size() throws IOException {
    return file.length();
  }

  /** Returns the number of bytes read, or -1 at the end. */
  synchronized int read(long position, byte[] bytes, int offset, int length) throws IOException {
    file.seek(position);
    return file.read(bytes, offset, length);
  }

  synchronized void write(long position, byte[] bytes, int offset, int length) {
    try {
      file.seek(position);
      file.write(bytes, offset, length);
    } catch (IOException e) {
      throw Refusal.noDisk("Cannot write a temporary file: " + e.getMessage() + ".");
    }
  }

  /** Returns an unbuffered stream from the first byte. Closing it leaves the file open. */
  InputStream input() {
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = ScratchFile.this.read(position, bytes, offset, length);
        position += Math.max(count, 0);
        return count;
      }
    };
  }

  /** Returns an unbuffered stream from the first byte. Closing it leaves the file open. */
  OutputStream output() {
    return new OutputStream() {
      private long position;

      @Override
      public void write(int one) {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        ScratchFile.this.write(position, bytes, offset, length);
        position += length;
      }
    };
  }

  /** Keeps the file open for so many more calls of {@link #close}. */
  synchronized ScratchFile sharedWith(int moreUsers) {
    users += moreUsers;
    return this;
  }

  @Override
  public synchronized void close() throws IOException {
    if (--users == 0) {
      file.close();
    }
  }
}
