"""What every gRPC server and client of Assay shares."""

TOKEN_VARIABLE = "ASSAY_TOKEN"
