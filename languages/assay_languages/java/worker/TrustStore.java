import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;

/** Copies the certificates of one file into a key store, which is the only form Maven reads. */
public final class TrustStore {
    private TrustStore() {}

    public static void main(String[] paths) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        try (InputStream in = new FileInputStream(paths[0]);
                OutputStream out = new FileOutputStream(paths[1])) {
            CertificateFactory reader = CertificateFactory.getInstance("X.509");
            for (Certificate each : reader.generateCertificates(in)) {
                store.setCertificateEntry(Integer.toString(store.size()), each);
            }
            store.store(out, new char[0]);
        }
    }
}
