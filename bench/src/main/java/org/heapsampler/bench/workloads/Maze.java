// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.heapsampler.bench.probe.Threads;

/**
 * One thread for each processor that the JVM believes in, on stacks as varied as a large service's.
 * The methods are the rooms of a maze, and each calls the next through one of its doors. A route's
 * bits pick the doors, and at its end it allocates an array that is probably a sample.
 */
final class Maze implements Program {
  private static final int ROOMS = 2000;
  private static final int DOORS = 8;
  private static final int ROUTES = 4000;
  private static final int DEPTH = 60;
  private static final int ARRAY_BYTES = 4096;
  private static final int WALKS_PER_UNIT = 96_000;

  private static final ClassDesc CLASS = ClassDesc.of(Maze.class.getPackageName(), "Rooms");
  private static final MethodTypeDesc ROOM = MethodTypeDesc.of(CD_Object, CD_long, CD_int);

  private final MethodHandle entrance;

  Maze() {
    SplittableRandom random = new SplittableRandom(0);
    byte[] rooms =
        ClassFile.of()
            .build(
                CLASS,
                builder -> {
                  for (int room = 0; room < ROOMS; room++) {
                    builder.withMethodBody(
                        "room" + room, ROOM, ClassFile.ACC_STATIC, code -> writeRoom(code, random));
                  }
                });
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      entrance =
          lookup.findStatic(
              lookup.defineClass(rooms),
              "room0",
              MethodType.methodType(Object.class, long.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the maze has no entrance", e);
    }
  }

  /** The body of {@code Object room(long route, int roomsLeft)}. */
  private static void writeRoom(CodeBuilder code, SplittableRandom random) {
    Label end = code.newLabel();
    List<SwitchCase> doors =
        IntStream.range(0, DOORS).mapToObj(door -> SwitchCase.of(door, code.newLabel())).toList();
    code.iload(2).ifeq(end).iinc(2, -1);
    code.lload(0).iload(2).lushr().l2i().loadConstant(DOORS - 1).iand().tableswitch(end, doors);
    for (SwitchCase door : doors) {
      code.labelBinding(door.target()).lload(0).iload(2);
      code.invokestatic(CLASS, "room" + random.nextInt(ROOMS), ROOM).areturn();
    }
    code.labelBinding(end).loadConstant(ARRAY_BYTES).newarray(TypeKind.BYTE).areturn();
  }

  @Override
  public void run(int variant, int units) throws InterruptedException, ExecutionException {
    int threads = Runtime.getRuntime().availableProcessors();
    long[] routes = new SplittableRandom(0).longs(ROUTES).toArray();
    AtomicInteger seed = new AtomicInteger(variant * threads);
    Threads.run(
        threads,
        () -> {
          SplittableRandom random = new SplittableRandom(seed.getAndIncrement());
          for (int walk = 0; walk < units * WALKS_PER_UNIT / threads; walk++) {
            walk(routes[random.nextInt(ROUTES)]);
          }
        });
  }

  private void walk(long route) {
    try {
      Object _ = entrance.invokeExact(route, DEPTH);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
