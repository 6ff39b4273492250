"""Finding what must not be stored or overheard: credentials, contact details, requests for secrecy, health."""
