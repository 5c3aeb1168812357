package dev.weir.agent;

import static dev.weir.agent.Launch.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.agent.Launch.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class FailedRewriteIT {
  private static final int LONGEST_METHOD = 65_535;

  @Test
  void aMethodWithNoRoomForAdviceRunsAndIsReported(@TempDir Path directory) throws IOException {
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "Huge", null, "java/lang/Object", null);
    MethodVisitor main =
        type.visitMethod(
            Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
    main.visitAnnotation("Ldev/weir/annotation/RateLimit;", true).visit("value", "1/d");
    for (int i = 1; i < LONGEST_METHOD; i++) {
      main.visitInsn(Opcodes.NOP);
    }
    main.visitInsn(Opcodes.RETURN);
    main.visitMaxs(0, 0);
    Files.write(directory.resolve("Huge.class"), type.toByteArray());

    Output output = new Launch(AGENT, "-cp", directory.toString(), "Huge").run();

    assertThat(output.exitCode()).isZero();
    assertThat(output.err())
        .anyMatch(line -> line.matches("WARN Weir does not enforce the limits in Huge: .*large.*"));
  }
}
