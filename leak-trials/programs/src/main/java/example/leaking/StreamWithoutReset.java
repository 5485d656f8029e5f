// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import org.heapsampler.trials.support.Traffic;

/** An ObjectOutputStream remembers each object that it has written, and is never reset. */
final class StreamWithoutReset {
  // holder: StreamWithoutReset\.replica|java\.io\.ObjectOutputStream.*
  final ObjectOutputStream replica = new ObjectOutputStream(OutputStream.nullOutputStream());

  StreamWithoutReset() throws IOException {}

  void replicate() throws IOException {
    int[] change = new int[2500]; // leak
    replica.writeObject(change);
  }

  public static void main(String[] args) throws IOException {
    StreamWithoutReset primary = new StreamWithoutReset();
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 5; i++) {
        primary.replicate();
        traffic.leaked(10_000);
      }
    }
    primary.replica.close();
  }
}
