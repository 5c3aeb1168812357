package dev.weir.internal.agent.types;

import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ASM9;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;

/** Makes an {@link Outline}. It knows the annotation by name, so any copy of it will do. */
public final class OutlineReader extends ClassVisitor {
  /** The annotation's descriptor. */
  public static final String RATE_LIMIT = "Ldev/weir/annotation/RateLimit;";

  private static final String REPEATED = "Ldev/weir/annotation/RateLimit$List;";

  private final List<Map<String, String>> annotations = new ArrayList<>(0);
  private final List<Outline.Member> methods = new ArrayList<>();
  private final Map<String, String> bridges = new HashMap<>();

  private OutlineReader() {
    super(ASM9);
  }

  static Outline read(ClassReader reader, List<String> supertypes) {
    OutlineReader outline = new OutlineReader();
    reader.accept(outline, ClassReader.SKIP_CODE);
    if (!outline.bridges.isEmpty()) {
      reader.accept(outline.new BridgeReader(), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }
    return new Outline(
        reader.getClassName().replace('/', '.'),
        supertypes,
        outline.annotations,
        outline.methods,
        outline.bridges);
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    return AttributeReader.of(descriptor, annotations);
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    if ((access & ACC_BRIDGE) != 0) {
      bridges.put(name + descriptor, descriptor);
    }
    if ((access & (ACC_BRIDGE | ACC_SYNTHETIC)) != 0 || name.startsWith("<")) {
      return null;
    }
    Outline.Member method = new Outline.Member(access, name, descriptor, new ArrayList<>(0));
    methods.add(method);
    return new MethodVisitor(ASM9) {
      @Override
      public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
        return AttributeReader.of(type, method.annotations());
      }
    };
  }

  /** Reads the code of bridges alone, to see which method each stands for. */
  private final class BridgeReader extends ClassVisitor {
    BridgeReader() {
      super(ASM9);
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      if ((access & ACC_BRIDGE) == 0) {
        return null;
      }
      return new MethodVisitor(ASM9) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String called, String calledDescriptor, boolean isInterface) {
          if (called.equals(name)) {
            bridges.put(name + descriptor, calledDescriptor);
          }
        }
      };
    }
  }

  /** Reads one annotation, or the list of repeated ones. Only written attributes are there. */
  private static final class AttributeReader extends AnnotationVisitor {
    private final Map<String, String> attributes = new HashMap<>();
    private final List<Map<String, String>> found;

    private AttributeReader(List<Map<String, String>> found) {
      super(ASM9);
      this.found = found;
    }

    static @Nullable AttributeReader of(String descriptor, List<Map<String, String>> found) {
      if (!descriptor.equals(RATE_LIMIT) && !descriptor.equals(REPEATED)) {
        return null;
      }
      AttributeReader reader = new AttributeReader(found);
      if (descriptor.equals(RATE_LIMIT)) {
        found.add(reader.attributes);
      }
      return reader;
    }

    @Override
    public void visit(String name, Object value) {
      attributes.put(name, value.toString());
    }

    @Override
    public void visitEnum(String name, String descriptor, String value) {
      attributes.put(name, value);
    }

    @Override
    public AnnotationVisitor visitArray(String name) {
      return this;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String name, String descriptor) {
      return of(descriptor, found);
    }
  }
}
