// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.function.Consumer;
import org.heapsampler.api.Profile;
import org.heapsampler.api.ProfileScanner;
import org.heapsampler.api.Row;

/** A profile from the VM. It is read into the application's heap only if it is small. */
sealed interface Dump {
  /** Returns the rate, the time and the comments; it may lack the rows. */
  Profile header();

  void forEachRow(Consumer<Row> action) throws IOException;

  /** Returns the profile with its rows, if it is held. */
  Optional<Profile> whole();

  static Dump open(byte[] gzipped) throws IOException {
    // A gzip file ends with the size of its content. As objects that takes about five times more.
    int size = ByteBuffer.wrap(gzipped).order(ByteOrder.LITTLE_ENDIAN).getInt(gzipped.length - 4);
    long small = Math.min(Runtime.getRuntime().maxMemory() / 64, 8 << 20);
    return Integer.toUnsignedLong(size) <= small
        ? new Held(Profile.read(gzipped))
        : new Scanned(new ProfileScanner(gzipped));
  }

  record Held(Profile header) implements Dump {
    @Override
    public void forEachRow(Consumer<Row> action) {
      header.rows().forEach(action);
    }

    @Override
    public Optional<Profile> whole() {
      return Optional.of(header);
    }
  }

  record Scanned(ProfileScanner scanner) implements Dump {
    @Override
    public Profile header() {
      return scanner.header();
    }

    @Override
    public void forEachRow(Consumer<Row> action) throws IOException {
      scanner.forEachRow(action);
    }

    @Override
    public Optional<Profile> whole() {
      return Optional.empty();
    }
  }
}
