"""The public gRPC service, in front of every language's analyzer."""
