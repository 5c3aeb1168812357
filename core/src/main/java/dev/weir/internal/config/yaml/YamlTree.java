package dev.weir.internal.config.yaml;

import dev.weir.internal.support.Quoting;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns YAML into {@link Value}s. It stops at YAML's node tree, so no tag can build an object. */
public final class YamlTree {
  private static final int DEEPEST = 12;
  private static final int MOST_ALIASES = 1_000;

  /** Counted with aliases expanded, since a few of them can stand for billions of values. */
  private static final int MOST_VALUES = 200_000;

  private static final Set<Tag> PLAIN_TAGS =
      Set.of(Tag.STR, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL, Tag.TIMESTAMP, Tag.SEQ, Tag.MAP);

  private final FileText file;
  private final UnaryOperator<String> expansion;
  private final Mistakes mistakes = new Mistakes();
  private int values;

  private YamlTree(FileText file, UnaryOperator<String> expansion) {
    this.file = file;
    this.expansion = expansion;
  }

  /** Parses a file, and expands the variables in it. */
  public static Value parse(FileText file, Variables variables) {
    return parse(file, variables::expand);
  }

  private static Value parse(FileText file, UnaryOperator<String> expansion) {
    if (file.text().isBlank()) {
      // More likely a failed copy than a wish to lift every limit.
      throw new RulesException(file.name(), "the file is empty; for no limits, write limits: {}");
    }
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(DEEPEST);
    options.setMaxAliasesForCollections(MOST_ALIASES);
    ParserImpl parser = new ParserImpl(new StreamReader(new StringReader(file.text())), options);
    Node root;
    try {
      root = new Composer(parser, new Resolver(), options).getSingleNode();
    } catch (YAMLException e) {
      throw SyntaxErrors.explain(file, e, parser);
    }
    if (root == null) {
      return new Value.Text(file.name() + ":1", "");
    }
    YamlTree tree = new YamlTree(file, expansion);
    Value value = tree.convert(root, 0);
    tree.mistakes.throwIfAny();
    return value;
  }

  /**
   * Reads a setting that comes as a plain string, as an init-param or an annotation's attribute
   * does. In brackets it is a list, as in a file.
   */
  public static Value setting(String where, String text) {
    if (!text.strip().matches("(?s)\\[(.*]|[^]]*)")) {
      return new Value.Text(where, text);
    }
    Value list = parse(new FileText(where, text), UnaryOperator.identity());
    return new Value.Sequence(where, list.asList(item -> new Value.Text(where, item)));
  }

  private Value convert(Node node, int depth) {
    String where = file.name() + ":" + (node.getStartMark().getLine() + 1);
    if (depth > DEEPEST || ++values > MOST_VALUES) {
      throw new RulesException(where, "aliases make this too deep or too large; use fewer");
    }
    if (!PLAIN_TAGS.contains(node.getTag())) {
      throw new RulesException(where, SyntaxErrors.NO_TAGS);
    }
    if (node instanceof MappingNode mapping) {
      return new Value.Mapping(where, entries(mapping, depth + 1));
    }
    if (node instanceof SequenceNode sequence) {
      return new Value.Sequence(
          where, sequence.getValue().stream().map(item -> convert(item, depth + 1)).toList());
    }
    String text = node.getTag().equals(Tag.NULL) ? "" : ((ScalarNode) node).getValue();
    if (text.isEmpty() && node.getAnchor() != null) {
      throw new RulesException(
          where, "& starts an anchor; put a value that starts with & in quotes");
    }
    Value written = new Value.Text(where, text);
    return new Value.Text(where, mistakes.attempt(() -> written.as(expansion)).orElse(text));
  }

  private List<Value.Entry> entries(MappingNode mapping, int depth) {
    List<Value.Entry> entries = new ArrayList<>();
    List<Value.Entry> merged = new ArrayList<>();
    Map<String, Value> seen = new HashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      Value value = convert(tuple.getValueNode(), depth);
      if (tuple.getKeyNode().getTag().equals(Tag.MERGE)) {
        value.items().forEach(map -> merged.addAll(map.entries()));
        continue;
      }
      Value written = convert(tuple.getKeyNode(), depth);
      Value.Text key = written.as(text -> new Value.Text(written.where(), text));
      Value first = seen.put(key.text(), key);
      if (first != null) {
        throw key.mistake(Quoting.quote(key.text()) + " is given twice, first at " + first.where());
      }
      entries.add(new Value.Entry(key, value));
    }
    for (Value.Entry entry : merged) {
      if (seen.putIfAbsent(entry.key().text(), entry.key()) == null) {
        entries.add(entry);
      }
    }
    return entries;
  }
}
