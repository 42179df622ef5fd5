import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** For each line "CLASSIFIER TRAIN TEST", prints the CPU seconds, the predictions, the model and END. */
public class WekaPeers {
    public static void main(String[] arguments) throws Exception {
        var requests = new BufferedReader(new InputStreamReader(System.in));
        var clock = ManagementFactory.getThreadMXBean();
        for (String line; (line = requests.readLine()) != null; ) {
            String[] request = line.split("\t");
            Instances train = read(request[1]), test = read(request[2]);
            Classifier model = Classifier.forName(request[0], null);
            long start = clock.getCurrentThreadCpuTime();
            model.buildClassifier(train);
            System.out.println((clock.getCurrentThreadCpuTime() - start) / 1e9);
            var predictions = new StringBuilder();
            for (int row = 0; row < test.numInstances(); row++)
                predictions.append((int) model.classifyInstance(test.instance(row))).append(' ');
            System.out.println(predictions + "\n" + model + "\nEND");
        }
    }

    static Instances read(String path) throws Exception {
        Instances table = DataSource.read(path);
        table.setClassIndex(table.numAttributes() - 1);
        return table;
    }
}
