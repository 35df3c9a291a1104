import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopFileIO;

/**
 * Plans scans of the table whose metadata file is the argument. It reads lines such as "cold id=7 day=1", and answers
 * each with the nanoseconds taken and the files to read.
 */
public class PlanScan {
  public static void main(String[] arguments) throws IOException {
    Configuration configuration = new Configuration();
    configuration.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem"); // which looks for no checksum files
    HadoopFileIO uncached = new HadoopFileIO(configuration);
    HadoopFileIO cached = new HadoopFileIO(configuration);
    cached.initialize(Map.of("io.manifest.cache-enabled", "true", "io.manifest.cache.expiration-interval-ms", "0"));
    Table loaded = load(arguments[0], cached);

    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      List<String> words = List.of(line.split(" "));
      long start = System.nanoTime();
      Table table = words.get(0).equals("cold") ? load(arguments[0], uncached) : loaded;
      List<String> files = plan(table, words.subList(1, words.size()));
      System.out.println((System.nanoTime() - start) + " " + String.join(" ", files));
    }
  }

  static Table load(String metadata, HadoopFileIO io) {
    return new BaseTable(new StaticTableOperations(metadata, io), "t");
  }

  static List<String> plan(Table table, List<String> equalities) throws IOException {
    TableScan scan = table.newScan();
    for (String equality : equalities) {
      String[] sides = equality.split("=");
      scan = scan.filter(Expressions.equal(sides[0], Long.parseLong(sides[1])));
    }
    List<String> files = new ArrayList<>();
    try (var tasks = scan.planFiles()) {
      tasks.forEach(task -> files.add(task.file().location()));
    }
    return files;
  }
}
