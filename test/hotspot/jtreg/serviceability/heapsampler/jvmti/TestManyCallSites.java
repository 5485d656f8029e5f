// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Stacks stay exact when a program has more call sites than the sampler may cache
 * @requires vm.jvmti & vm.compiler1.enabled & vm.compMode == "Xmixed"
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.* heapsampler.jit.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm/native --enable-native-access=ALL-UNNAMED -XX:HeapSamplingMaxMemory=4m
 *      -Xbootclasspath/a:. -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI
 *      -XX:CompileCommand=quiet -XX:CompileCommand=inline,TestManyCallSites::inlined*
 *      TestManyCallSites
 */

import static java.lang.constant.ConstantDescs.MTD_void;

import heapsampler.Check;
import heapsampler.jit.Jit;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Oracle;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/**
 * A limit of 4m allows a cache of under 300 KB, which is too little for 6,000 call sites, and has
 * enough for their tables. So the cache fills and is replaced while samples wait in a lane.
 */
public class TestManyCallSites {
  private static final int METHODS = 60;
  private static final int CALLS = 100;
  private static final List<Marker> KEPT = new ArrayList<>(METHODS * CALLS);

  static void inlinedOuter() {
    inlinedInner();
  }

  static void inlinedInner() {
    KEPT.add(new Marker());
  }

  private static void makeCalls(CodeBuilder code) {
    for (int i = 0; i < CALLS; i++) {
      code.invokestatic(ClassDesc.of("TestManyCallSites"), "inlinedOuter", MTD_void);
    }
    code.return_();
  }

  private static List<Method> defineCallers() throws IllegalAccessException {
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of("Callers"),
                type -> {
                  for (int i = 0; i < METHODS; i++) {
                    type.withMethodBody(
                        "caller" + i, MTD_void, ClassFile.ACC_STATIC, TestManyCallSites::makeCalls);
                  }
                });
    return List.of(MethodHandles.lookup().defineClass(bytes).getDeclaredMethods());
  }

  private static void callAll(List<Method> callers) {
    KEPT.clear();
    try {
      for (Method caller : callers) {
        caller.invoke(null);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Callers", e);
    }
  }

  public static void main(String[] args) throws IllegalAccessException {
    Oracle.prepare();
    List<Method> callers = defineCallers();
    // A first call through reflection allocates much, on stacks that would fill the tables.
    callAll(callers);
    for (int level : new int[] {Jit.INTERPRETER, Jit.C1}) {
      Jit.recompile(callers, level);
      Jit.checkLevel(callers, level);
      long markers = Oracle.compare(Marker.class, () -> callAll(callers)).count();
      Check.equal(METHODS * CALLS, markers, "markers at " + level);
    }
  }
}
