# Times Marpa's thin API on a job, as python_peer.py does: `perl marpa.pl < job.json`.
# Marpa is timed only as far as its packed forest, the bocage. It neither counts nor ranks.
use strict;
use warnings;
use JSON::PP;
use Marpa::R2;
use Time::HiRes qw(clock_gettime CLOCK_PROCESS_CPUTIME_ID);

sub read_cpu_time { clock_gettime(CLOCK_PROCESS_CPUTIME_ID) }

my $job     = decode_json( do { local $/; <STDIN> } );
my $grammar = Marpa::R2::Thin::G->new( { if => 1 } );
$grammar->force_valued();
$grammar->symbol_new() for 1 .. $job->{symbol_count};
$grammar->start_symbol_set( $job->{start} );
$grammar->rule_new( $_->[0], $_->[1] ) for @{ $job->{rules} };
$grammar->precompute();

my @results;
for my $sentence ( @{ $job->{sentences} } ) {
    my $start_time = read_cpu_time();
    my $recognizer = Marpa::R2::Thin::R->new($grammar);
    $recognizer->start_input();
    for my $word ( @{$sentence} ) {
        $recognizer->alternative( $word, 1, 1 );
        $recognizer->earleme_complete();
    }
    my $forest = Marpa::R2::Thin::B->new( $recognizer, $recognizer->latest_earley_set() );
    push @results, [ read_cpu_time() - $start_time, undef ];
}
print encode_json( \@results ), "\n";
