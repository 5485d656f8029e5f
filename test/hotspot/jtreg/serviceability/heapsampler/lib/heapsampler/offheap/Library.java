// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.offheap;

import heapsampler.Check;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;

/** A loaded native library that allocates in every {@link Way}. */
public record Library(Path file, Functions functions, Runnable unloading) implements AutoCloseable {
  /** Loads it with {@code System.load}. It stays until a collection finds it unused. */
  public static Library byJni(Path file) {
    return new Library(file, JniFunctions.load(file), () -> {});
  }

  public static Library byFfm(Path file, Linker.Option... options) {
    Arena arena = Arena.ofShared();
    SymbolLookup lookup = SymbolLookup.libraryLookup(file, arena);
    return new Library(
        file,
        new ExportedFunctions(name -> Downcalls.to(lookup.findOrThrow(name), options)),
        arena::close);
  }

  /** Another native library loads it, of which the JVM does not learn. */
  public static Library byDlopen(Path file) {
    long handle = Linking.open(file.toString());
    Check.that(handle != 0, "cannot load " + file);
    return new Library(
        file,
        new ExportedFunctions(name -> caller(Linking.symbol(handle, name))),
        () -> Check.equal(0, Linking.close(handle), "result of dlclose"));
  }

  private static NativeFunction caller(long function) {
    return (a, b) -> Linking.call(function, a, b);
  }

  /** The label {@code source} of what it allocates. */
  public String source() {
    return file.getFileName().toString();
  }

  public Allocator allocator(Way way) {
    return new Allocator(
        size -> functions.allocate(way.index(), size),
        address -> functions.release(way.index(), address));
  }

  public Allocator malloc() {
    return allocator(Way.MALLOC);
  }

  @Override
  public void close() {
    unloading.run();
  }
}
