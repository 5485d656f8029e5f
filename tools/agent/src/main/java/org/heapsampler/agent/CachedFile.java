// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An array of bytes of any length, of which a fixed number of blocks are on the heap. A block goes
 * to disk only when another needs its place, so a small array never does.
 */
final class CachedFile implements Closeable {
  private static final int BLOCK_BYTES = 2048;

  private static final class Block {
    final ByteBuffer bytes = ByteBuffer.allocate(BLOCK_BYTES);
    long start;
    boolean changed;

    Block(long start) {
      this.start = start;
    }
  }

  /** A block's place here is its number, modulo the length, which is a power of two. */
  private final @Nullable Block[] cache;

  private @Nullable ScratchFile file;

  CachedFile(int cacheBytes) {
    cache = new Block[Integer.highestOneBit(cacheBytes / BLOCK_BYTES)];
  }

  /** Takes the array for one of longs. */
  long getLong(long index) throws IOException {
    long position = index * Long.BYTES;
    return blockAt(position).bytes.getLong(offsetOf(position));
  }

  void putLong(long index, long value) throws IOException {
    long position = index * Long.BYTES;
    Block block = blockAt(position);
    block.bytes.putLong(offsetOf(position), value);
    block.changed = true;
  }

  byte[] get(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    for (int done = 0, count; done < length; done += count) {
      int offset = offsetOf(position + done);
      count = Math.min(length - done, BLOCK_BYTES - offset);
      blockAt(position + done).bytes.get(offset, bytes, done, count);
    }
    return bytes;
  }

  void put(long position, byte[] bytes) throws IOException {
    for (int done = 0, count; done < bytes.length; done += count) {
      int offset = offsetOf(position + done);
      count = Math.min(bytes.length - done, BLOCK_BYTES - offset);
      Block block = blockAt(position + done);
      block.bytes.put(offset, bytes, done, count);
      block.changed = true;
    }
  }

  private static int offsetOf(long position) {
    return (int) position & (BLOCK_BYTES - 1);
  }

  private Block blockAt(long position) throws IOException {
    long start = position - offsetOf(position);
    int place = (int) (start / BLOCK_BYTES) & (cache.length - 1);
    Block block = cache[place];
    if (block == null) {
      block = new Block(start);
      cache[place] = block;
    } else if (block.start != start) {
      replace(block, start);
    }
    return block;
  }

  /** Bytes that were never put may be anything. */
  private void replace(Block block, long start) throws IOException {
    if (file == null) {
      file = ScratchFile.empty();
    }
    if (block.changed) {
      file.write(block.start, block.bytes.array(), 0, BLOCK_BYTES);
    }
    file.read(start, block.bytes.array(), 0, BLOCK_BYTES);
    block.start = start;
    block.changed = false;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
