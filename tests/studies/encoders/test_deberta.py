import torch
import transformers

from causeprobe.studies.encoders.deberta import is_deberta
from causeprobe.studies.encoders.network import Network


def test_the_quick_way_gives_the_states_of_transformers():
    """The longest text passes the distances that have a position of their own."""
    config = transformers.DebertaV2Config(
        vocab_size=50,
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.3,
        relative_attention=True,
        position_buckets=16,
        position_biased_input=False,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
    )
    torch.manual_seed(0)
    encoder = transformers.DebertaV2ForSequenceClassification(config).eval()
    tokens, present = (
        torch.randint(1, 50, (4, 30)),
        torch.arange(30) < torch.tensor([[5], [30], [12], [9]]),
    )
    stock = encoder.base_model(tokens, present.long(), output_hidden_states=True).hidden_states

    assert is_deberta(encoder)
    torch.testing.assert_close(
        Network(encoder, {}).layer_states(tokens, present), [states[present] for states in stock]
    )
